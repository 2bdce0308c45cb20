package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.DdlRules.Clause;
import io.strait.config.rules.DdlRules.Scope;
import io.strait.config.rules.ErrorRules.Action;
import io.strait.config.rules.ErrorRules.Response;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** DDL, DDLERROR and DDLOPTIONS. */
final class DdlDraft {
  private static final OptionTable CONDITIONS =
      OptionTable.of(
              "MAPPED UNMAPPED OTHER ALL OPTYPE OBJTYPE OBJNAME INSTR INSTRWORDS SOURCECATALOG")
          .unused("a connection reaches one catalog", "ALLCATALOGS")
          .unused("every change names its table", "ALLOWEMPTYOBJECT ALLOWEMPTYOWNER")
          .refusing("INSTRCOMMENTS INSTRCOMMENTSWORDS STAYMETADATA")
          .refusing(
              "only a row can be an event; write one to a marker table after the DDL, and give that table the EVENTACTIONS",
              "EVENTACTIONS");
  private static final OptionTable OPTIONS =
      OptionTable.of("APPLYDROPS NOAPPLYDROPS")
          .unused("schema changes are always reported", "REPORT NOREPORT")
          .unused("a new table joins by itself", "ADDTRANDATA* NOADDTRANDATA")
          .unused(
              "schema changes are taken from the same transactions as rows",
              "GETAPPLOPS GETREPLICATES IGNOREREPLICATES NOTAG")
          .unused(
              "a change travels as a description of its table, not as SQL",
              "UPDATEMETADATA MAPDERIVED NOMAPDERIVED CROSSRENAME NOCROSSRENAME REMOVECOMMENTS*"
                  + " USEOWNERFORSESSION MAPSESSIONSCHEMA+ DEFAULTUSERPASSWORD*"
                  + " DEFAULTUSERPASSWORDALIAS* REPLICATEPASSWORD NOREPLICATEPASSWORD"
                  + " USEPASSWORDVERIFIERLEVEL+ CAPTUREGLOBALTEMPTABLE")
          .refusing("IGNOREAPPLOPS MAPSCHEMAS");
  private static final OptionTable ERROR_OPTIONS =
      OptionTable.of("DEFAULT")
          .unused("capture skips no change", "RESTARTSKIP+ SKIPTRIGGERERROR+")
          .unused(
              "a missing target table is always an error",
              "IGNOREMISSINGOBJECTS IGNOREMISSINGTABLES ABENDONMISSINGOBJECTS"
                  + " ABENDONMISSINGTABLES");

  private final Notes notes;
  private final SourceCatalog catalog;
  private final List<Clause> clauses = new ArrayList<>();
  private final List<DdlRules.ErrorRule> errors = new ArrayList<>();
  private @Nullable Integer givenAt;
  private boolean appliesDrops;

  DdlDraft(Notes notes, SourceCatalog catalog) {
    this.catalog = catalog;
    this.notes = notes;
  }

  void read(Cursor in, int start) {
    givenAt = start;
    while (in.hasMore() || clauseOnNextLine(in)) {
      clauses.add(clause(in));
    }
  }

  void options(Cursor in) {
    do {
      switch (OPTIONS.next(in, notes)) {
        case "APPLYDROPS" -> appliesDrops = true;
        case "NOAPPLYDROPS" -> appliesDrops = false;
        case "MAPSESSIONSCHEMA" -> {
          if (in.accept("TARGET")) {
            UnusedArguments.skipValue(in);
          }
        }
        default -> {}
      }
    } while (in.hasMore());
  }

  void error(Cursor in) {
    do {
      in.hasMore();
      if (!ERROR_OPTIONS.knows(in.peekKeyword())) {
        errorRule(in, ErrorRulesDraft.code(in));
      } else if (ERROR_OPTIONS.next(in, notes).equals("DEFAULT")) {
        errorRule(in, null);
      }
    } while (in.hasMore());
  }

  DdlRules finish(Scope bare) {
    if (givenAt != null && clauses.isEmpty()) {
      clauses.add(new Clause(true, bare, null, null, null, List.of(), List.of()));
    }
    if (givenAt != null && clauses.stream().noneMatch(Clause::includes)) {
      notes.warn(givenAt, "DDL has no INCLUDE clause, so it takes no change");
    }
    return new DdlRules(List.copyOf(clauses), List.copyOf(errors), appliesDrops);
  }

  private void errorRule(Cursor in, @Nullable String code) {
    Action action = Action.ABEND;
    Response retries = Response.ABEND;
    List<String> words = List.of("IGNORE", "DISCARD", "ABEND", "RETRYOP");
    do {
      Action next = Action.valueOf(in.keyword(words));
      if (next == Action.RETRYOP) {
        retries = ErrorRulesDraft.retried(in, next, ErrorRulesDraft.DEFAULT_DELAY);
      } else {
        action = next;
      }
      if (in.hasMore() && in.peekKeyword().contains("MISSING")) {
        ERROR_OPTIONS.next(in, notes);
      }
    } while (in.hasMore() && words.contains(in.peekKeyword()));
    var selected = new ArrayList<Clause>();
    while (in.hasMore() && beginsClause(in)) {
      selected.add(clause(in));
    }
    var response = new Response(action, retries.retries(), retries.delay());
    errors.add(new DdlRules.ErrorRule(code, response, List.copyOf(selected)));
  }

  private Clause clause(Cursor in) {
    boolean includes = in.keyword(List.of("INCLUDE", "EXCLUDE")).equals("INCLUDE");
    Scope scope = Scope.ALL;
    String operation = null;
    String objectType = null;
    TablePattern name = null;
    var given = new HashSet<String>();
    var texts = new ArrayList<String>();
    var words = new ArrayList<String>();
    do {
      int start = in.nextOffset();
      String condition = CONDITIONS.next(in, notes);
      if (!given.add(condition) && !condition.startsWith("INSTR")) {
        throw in.error(start, condition + " is given twice; begin another INCLUDE or EXCLUDE");
      }
      switch (condition) {
        case "MAPPED", "UNMAPPED", "OTHER", "ALL" -> scope = Scope.valueOf(condition);
        case "OPTYPE" -> operation = upper(in, "an operation");
        case "OBJTYPE" -> objectType = upper(in, "a type of object");
        case "OBJNAME" -> {
          name = objectName(in);
          catalog.require(name.catalog(), in, start);
        }
        case "SOURCECATALOG" -> {
          in.hasMore();
          catalog.require(TablePatterns.part(in), in, start);
          notes.noEffect(start, condition, "a connection reaches one catalog");
        }
        case "INSTR" -> texts.add(upper(in, "the text to look for"));
        case "INSTRWORDS" ->
            words.addAll(List.of(upper(in, "the words to look for").strip().split("[\\s\"]+")));
        default -> {}
      }
    } while (in.hasMore() && !beginsClause(in) && !ERROR_OPTIONS.knows(in.peekKeyword()));
    words.removeIf(String::isEmpty);
    return new Clause(
        includes, scope, operation, objectType, name, List.copyOf(texts), List.copyOf(words));
  }

  /** Older files quote the whole of {@code "schema.table"}. With no schema, any is meant. */
  private static TablePattern objectName(Cursor in) {
    int start = in.nextOffset();
    if (Characters.isQuote(in.peek())) {
      String[] parts = in.quoted().split("\\.", -1);
      if (in.peek() != '.') {
        int last = parts.length - 1;
        return new TablePattern(
            null,
            last == 0 ? NamePattern.ANY : new NamePattern(parts[last - 1], false),
            new NamePattern(parts[last], false));
      }
    } else {
      NamePattern only = TablePatterns.part(in);
      if (in.peek() != '.') {
        return new TablePattern(null, NamePattern.ANY, only);
      }
    }
    in.moveTo(start);
    return TablePatterns.read(in);
  }

  /** No parameter begins with these words, so a forgotten {@code &} is not ambiguous. */
  private static boolean clauseOnNextLine(Cursor in) {
    int end = in.offset();
    in.spanLines();
    boolean found = in.hasMore() && beginsClause(in);
    in.stopSpanningLines();
    if (!found) {
      in.moveTo(end);
    }
    return found;
  }

  private static boolean beginsClause(Cursor in) {
    return List.of("INCLUDE", "EXCLUDE").contains(in.peekKeyword());
  }

  private static String upper(Cursor in, String what) {
    return Values.word(in, what).toUpperCase(Locale.ROOT);
  }
}
