package io.strait.config.params;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.MappingParams.Check;
import io.strait.config.params.MappingParams.Strategy;
import io.strait.config.params.MappingParams.Variable;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.SqlSpans;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The parameters of a mapping's file, and what they have said so far. */
final class MappingDraft {
  private static final int LONGEST_CHECK_NAME = 128;
  private static final int MOST_OF_A_KIND = 1000;
  private static final List<String> TARGET_OPTIONS = List.of("KEYCOLS", "INSERTONLY");

  private final Set<String> given = new HashSet<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<Variable> variables = new ArrayList<>();
  private @Nullable Login source;
  private @Nullable String follows;
  private @Nullable TablePattern target;
  private List<NamePattern> key = List.of();
  private List<NamePattern> insertOnly = List.of();
  private Strategy strategy = Strategy.INCREMENTAL;
  private @Nullable History history;
  private @Nullable DelimitedFile file;
  private boolean deletesMissing;
  private boolean ownsAllRows;
  private @Nullable String deletesWhere;
  private @Nullable Long maxRejects;
  private @Nullable String query;

  static void define(Parameters table) {
    Set<FileKind> own = FileKind.MAPPING.only();
    table.built(
        "MAPPING name",
        own,
        "Names the mapping that the file is for",
        (draft, in, start) -> draft.identity.header(FileKind.MAPPING, in, start));
    once(
        table,
        "SOURCEALIAS connection",
        "Runs a mapping's query in another database than its target's",
        (mapping, in) ->
            mapping.source = new Login(NameReader.connection(in), null, null, null, null, null));
    once(
        table,
        "SOURCEFILE file [, option ...]",
        "A delimited file on the nodes, whose rows a mapping loads in place of a QUERY's",
        (mapping, in) -> mapping.file = DelimitedFileReader.read(in));
    once(
        table,
        "FOLLOW name",
        "Keeps a mapping's target current as this replicat, or mapping, writes",
        (mapping, in) -> mapping.follows = NameReader.process(in));
    once(
        table,
        "TARGET schema.table",
        "The table that a mapping fills; KEYCOLS and INSERTONLY may follow on its line",
        MappingDraft::target);
    once(
        table,
        "KEYCOLS (column, ...)",
        "The columns by which a mapping finds its target's rows",
        (mapping, in) -> mapping.key = Clauses.columns(in));
    once(
        table,
        "INSERTONLY (column, ...)",
        "The columns that a mapping sets when it inserts a row, and never updates",
        (mapping, in) -> mapping.insertOnly = Clauses.columns(in));
    once(
        table,
        "STRATEGY INCREMENTAL|APPEND|REPLACE|HISTORY",
        "How a mapping's rows go into its target",
        MappingDraft::strategy);
    table.built(
        "DELETES MISSING [, ALLROWS]|WHERE (condition)",
        own,
        "Lets a mapping delete the rows that it gives no longer, or those that meet the SQL",
        (draft, in, start) -> draft.mapping.deletes(in, start));
    table.built(
        "CHECK name (condition)",
        own,
        "Sends a mapping's rows for which the SQL is false to the error table",
        (draft, in, start) -> draft.mapping.check(in));
    once(
        table,
        "MAXREJECTS count",
        "Fails a mapping's run that rejects more rows",
        (mapping, in) -> mapping.maxRejects = Values.number(in, "a count", 0, Long.MAX_VALUE / 10));
    table.built(
        "VARIABLE name [DEFAULT value]",
        Set.of(FileKind.MAPPING, FileKind.PLAN),
        "A value that RUN can give, and that the SQL has as :name",
        (draft, in, start) -> draft.mapping.variable(in));
    once(
        table, "QUERY select;", "A mapping's rows, in the database's own SQL", MappingDraft::query);
  }

  private static void once(
      Parameters table, String syntax, String summary, BiConsumer<MappingDraft, Cursor> reader) {
    table.built(
        syntax,
        FileKind.MAPPING.only(),
        summary,
        (draft, in, start) -> {
          draft.mapping.first(syntax.split(" ", 2)[0], in, start);
          reader.accept(draft.mapping, in);
        });
  }

  private void first(String parameter, Cursor in, int start) {
    if (!given.add(parameter)) {
      throw in.error(start, "a mapping has only one " + parameter + "; remove one");
    }
  }

  private void target(Cursor in) {
    int start = in.nextOffset();
    target = TablePatterns.read(in);
    if (target.isWildcard() || target.catalog() != null) {
      throw in.error(start, "a mapping fills one table; name it as schema.table");
    }
    while (in.hasMore()) {
      int at = in.offset();
      String option = in.keyword(TARGET_OPTIONS);
      first(option, in, at);
      if (option.equals("KEYCOLS")) {
        key = Clauses.columns(in);
      } else {
        insertOnly = Clauses.columns(in);
      }
    }
  }

  private void strategy(Cursor in) {
    strategy = Clauses.keyword(in, Strategy.class);
    history = strategy == Strategy.HISTORY ? History.read(in) : null;
  }

  private void deletes(Cursor in, int start) {
    String which = in.keyword(List.of("MISSING", "WHERE"));
    first("DELETES " + which, in, start);
    if (which.equals("MISSING")) {
      deletesMissing = true;
      ownsAllRows = in.accept("ALLROWS");
    } else {
      deletesWhere = condition(in, "DELETES WHERE (condition)");
    }
  }

  private void check(Cursor in) {
    int start = in.nextOffset();
    if (in.peek() == '(') {
      throw in.expected("the check's name", "write CHECK name (condition)");
    }
    String name = Values.word(in, "the check's name");
    if (name.isBlank() || name.length() > LONGEST_CHECK_NAME) {
      throw in.error(
          start, "a check's name has 1 to " + LONGEST_CHECK_NAME + " characters; change it");
    }
    requireNew(checks.stream().map(Check::name).toList(), name, in, start);
    checks.add(new Check(name, condition(in, "CHECK name (condition)")));
  }

  static String condition(Cursor in, String form) {
    in.spanLines();
    int opening = in.nextOffset();
    in.stopSpanningLines();
    if (in.peek() != '(') {
      throw in.expected("a condition in parentheses", "write " + form);
    }
    int closing = SqlSpans.closingParenthesis(in.source().text(), opening);
    if (closing < 0) {
      throw in.error(opening, "this parenthesis, or a quote after it, is never closed; close it");
    }
    return sql(in, opening + 1, closing);
  }

  private void variable(Cursor in) {
    int start = in.nextOffset();
    String name = NameReader.variable(in);
    requireNew(variables.stream().map(Variable::name).toList(), name, in, start);
    variables.add(new Variable(name, in.accept("DEFAULT") ? Values.raw(in, "a value") : null));
  }

  private static void requireNew(List<String> names, String name, Cursor in, int start) {
    if (names.stream().anyMatch(name::equalsIgnoreCase)) {
      throw in.error(start, "this name is used above; choose another");
    } else if (names.size() == MOST_OF_A_KIND) {
      throw in.error(start, "a file has at most " + MOST_OF_A_KIND + " of these; remove some");
    }
  }

  List<Variable> variables() {
    return List.copyOf(variables);
  }

  private void query(Cursor in) {
    query = statement(in);
  }

  /** Bare SQL, up to its semicolon. */
  static String statement(Cursor in) {
    int start = in.offset();
    int end = SqlSpans.semicolon(in.source().text(), start);
    if (end < 0) {
      throw in.error(
          start,
          "the SQL has no semicolon outside quotes and comments; close them, and end it with ;");
    }
    return sql(in, start, end);
  }

  /** Leaves the cursor after the character at {@code end}. */
  private static String sql(Cursor in, int start, int end) {
    String sql = in.source().text().substring(start, end);
    int broken = Math.max(sql.indexOf('\uFFFD'), sql.indexOf(0));
    if (broken >= 0) {
      throw in.error(start + broken, "the text is not UTF-8; save it as UTF-8");
    } else if (sql.isBlank()) {
      throw in.error(start, "there is no SQL here; write it");
    }
    in.moveTo(end + 1);
    return sql.replaceAll("\\r\\n?", "\n").strip();
  }

  MappingParams finish(Draft draft) {
    Identity identity = draft.identity;
    if (target == null) {
      throw identity.error("the mapping has no target; add TARGET schema.table");
    } else if (query == null && file == null) {
      throw identity.error("the mapping has no query; add QUERY SELECT ...;");
    } else if (file != null
        && (query != null || source != null || follows != null || deletesWhere != null)) {
      throw identity.error(
          "SOURCEFILE",
          "SOURCEFILE does not go with QUERY, SOURCEALIAS, FOLLOW or DELETES WHERE; load the file into a staging table, and query that in a second mapping");
    } else if (follows != null && strategy == Strategy.APPEND) {
      throw identity.error(
          "FOLLOW",
          "with APPEND every change would add all rows again; remove FOLLOW, or choose another STRATEGY");
    } else if ((deletesMissing || deletesWhere != null) && !strategy.findsRowsByKey()) {
      throw identity.error(
          "DELETES",
          "STRATEGY " + strategy + " finds no row by its key; remove DELETES, or the STRATEGY");
    } else if (identity.name().equals(follows)) {
      throw identity.error(
          "FOLLOW",
          "a mapping cannot follow itself; name the replicat that writes its query's tables");
    }
    return new MappingParams(
        identity.name(),
        draft.login.finish(),
        source,
        file,
        follows,
        target,
        key,
        insertOnly,
        strategy,
        history,
        deletesMissing,
        ownsAllRows,
        deletesWhere,
        List.copyOf(checks),
        maxRejects,
        List.copyOf(variables),
        requireNonNullElse(query, ""));
  }
}
