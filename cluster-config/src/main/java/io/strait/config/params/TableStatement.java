package io.strait.config.params;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.TableRule;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code TABLE name, options;}. */
final class TableStatement {
  private static final OptionTable OPTIONS =
      OptionTable.of(
              ShapingDraft.OPTIONS
                  + " TARGET COLS COLSEXCEPT TOKENS SQLPREDICATE GETBEFORECOLS FETCHCOLS"
                  + " FETCHCOLSEXCEPT FETCHMODCOLS FETCHMODCOLSEXCEPT FETCHBEFOREFILTER TRIMSPACES TRIMVARSPACES")
          .unused("trails describe their own tables", "DEF+ TARGETDEF+")
          .unused("blanks are kept", "NOTRIMSPACES NOTRIMVARSPACES")
          .refusing(
              "only a replicat acts on events; capture the table, and give the replicat's file a TABLE statement with the EVENTACTIONS",
              "EVENTACTIONS")
          .refusing(
              "a query on the source would see rows as they are now, and not as they were at the change; put it in the replicat's MAP",
              "SQLEXEC")
          .refusing("EXITPARAM CHARSET COLCHARSET" + " PARTITIONOBJID ATTRCHARSET");

  private final Draft draft;
  private final Cursor in;
  private final ShapingDraft shaping;
  private final List<NamePattern> columns = new ArrayList<>();
  private final List<NamePattern> exceptColumns = new ArrayList<>();
  private final Map<String, Expression> tokens = new LinkedHashMap<>();
  private @Nullable TablePattern target;
  private @Nullable String predicate;
  private boolean wholeRows;
  private boolean trims;

  private TableStatement(Draft draft, Cursor in) {
    this.draft = draft;
    this.in = in;
    shaping = new ShapingDraft(draft.toggles);
    trims = !Collections.disjoint(draft.toggles.modes, ApplyMode.TRIMMING);
    wholeRows =
        !draft.toggles.wholeRows.isEmpty()
            || draft.toggles.modes.contains(ApplyMode.GETUPDATEBEFORES);
  }

  static void read(Draft draft, Cursor in, int start) {
    if (draft.identity.is(FileKind.REPLICAT)) {
      MapStatement.readTable(draft, in, start);
      return;
    }
    in.spanLines();
    var table = new TableStatement(draft, in);
    draft.trails.table(table.rule(), start);
    if (table.trims && table.target != null) {
      throw in.error(
          start,
          "only a replicat trims blanks; move TRIMSPACES and its relatives to the replicat's file");
    } else if (table.trims) {
      draft.notes.noEffect(
          start, "trimming blanks", "as in GoldenGate, a TABLE with no TARGET keeps them");
    }
    draft.toggles.bound();
  }

  private TableRule rule() {
    TablePattern source = draft.sourceTables(in);
    int nameEnd = in.offset();
    boolean bare = !draft.identity.is(FileKind.EXTRACT) && Clauses.lacksSemicolon(in, OPTIONS);
    in.moveTo(nameEnd);
    if (bare) {
      draft.extract.lacksSemicolon(in);
      in.stopSpanningLines();
    }
    while (!bare && Clauses.hasOption(in, OPTIONS)) {
      option(source);
    }
    return new TableRule(
        source,
        target,
        draft.toggles.truncates,
        shaping.finish(),
        List.copyOf(columns),
        List.copyOf(exceptColumns),
        Collections.unmodifiableMap(tokens),
        predicate,
        wholeRows);
  }

  private void option(TablePattern source) {
    String option = OPTIONS.next(in, draft.notes, "give each table its own statement, ended by ;");
    switch (option) {
      case "TARGET" -> target = MapStatement.target(draft, in, source);
      case "COLS" -> columns.addAll(Clauses.columns(in));
      case "COLSEXCEPT" -> exceptColumns.addAll(Clauses.columns(in));
      case "TOKENS" -> tokens();
      case "SQLPREDICATE" -> predicate();
      case "TRIMSPACES", "TRIMVARSPACES" -> trims = true;
      case "FETCHBEFOREFILTER" -> wholeRows = true;
      case "GETBEFORECOLS",
          "FETCHCOLS",
          "FETCHCOLSEXCEPT",
          "FETCHMODCOLS",
          "FETCHMODCOLSEXCEPT" -> {
        Clauses.open(in);
        UnusedArguments.skipEnclosed(in);
        in.close();
        wholeRows = true;
      }
      default -> shaping.read(option, in);
    }
  }

  private void tokens() {
    Clauses.open(in);
    do {
      String name = Values.word(in, "a token's name").toLowerCase(Locale.ROOT);
      tokens.put(name, Clauses.assigned(in, draft.toggles));
    } while (Clauses.continues(in));
  }

  private void predicate() {
    int start = in.nextOffset();
    String text = Sql.text(in);
    if (text.matches("(?is)AS\\s+OF\\s.*")) {
      throw in.error(
          start, "AS OF is not supported; remove it, since a load reads one consistent snapshot");
    }
    if (predicate != null) {
      throw in.error(start, "the TABLE has a second SQLPREDICATE; join the two with AND");
    }
    predicate = text.replaceFirst("(?i)^WHERE\\b\\s*", "");
  }
}
