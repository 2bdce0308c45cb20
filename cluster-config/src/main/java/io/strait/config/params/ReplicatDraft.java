package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplySettings;
import io.strait.config.rules.Conversion;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.EventRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.TableRule;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What holds for a whole replicat, and its MAP statements in their order. */
final class ReplicatDraft {
  private static final OptionTable DATABASE_OPTIONS =
      OptionTable.of("DEFERREFCONST SETTAG SUPPRESSTRIGGERS NOSUPPRESSTRIGGERS")
          .unused(
              "memory, batching and timing are automatic",
              "INTEGRATEDPARAMS+ FETCHBATCHSIZE+ LOBWRITESIZE+ LOBBUFSIZE+ XMLBUFSIZE+"
                  + " TDSPACKETSIZE+ DISABLELOBCACHING DISABLECOMMITNOWAIT REPARSELOBSQL"
                  + " NOREPARSELOBSQL SPTHREAD NOSPTHREAD SKIPTEMPLOB NOSKIPTEMPLOB FETCHCHECKFREQ+"
                  + " FETCHRETRYCOUNT+ FETCHTIMEOUT+ _MAXNUMUSERS+")
          .unused(
              "a connection holds all of a database's settings",
              "HOST+ CONNECTIONPORT+ TRUSTEDCONNECTION USEODBC USEREPLICATIONUSER CATALOGCONNECT"
                  + " NOCATALOGCONNECT DECRYPTPASSWORD* SHOWINFOMESSAGES SHOWWARNINGS")
          .unused(
              "it concerns an Oracle source",
              "ALLOWUNUSEDCOLUMN ALLOWNOLOGGING _NOAUTOMATICSEQUENCEFLUSH")
          .refusing(
              "the position of a table's Data Pump copy is not read from the database; remove it, and give each such table's MAP FILTER (@GETENV ('TRANSACTION', 'CSN') > n) with the SCN of its export, or if all have the same, START the replicat with AFTERCSN",
              "ENABLE_INSTANTIATION_FILTERING SOURCE_DB_NAME")
          .unused("a value that does not fit is an error", "NOALLOWLOBDATATRUNCATE")
          .unused("a change reaches one row", "LIMITROWS")
          .refusing("NOLIMITROWS ALLOWLOBDATATRUNCATE EMPTYLOBSTRING");

  final List<MapRule> maps = new ArrayList<>();
  final List<MapRule> wildcards = new ArrayList<>();
  final List<EventRule> events = new ArrayList<>();

  /** The error of each table that a wildcard takes from its own MAP, unless it is excluded. */
  final Map<TablePattern, InputException> overruled = new LinkedHashMap<>();

  final RetentionDraft retention = new RetentionDraft();
  long groupedChanges;
  Duration delay = Duration.ZERO;

  boolean foldsNames;
  boolean ignoresCascades;
  private final Set<Conversion> conversions = EnumSet.noneOf(Conversion.class);
  private final Notes notes;

  private boolean firesTriggers;
  private @Nullable String tag;
  private @Nullable Integer handlerAt;
  private @Nullable String properties;

  ReplicatDraft(Notes notes) {
    this.notes = notes;
  }

  void databaseOptions(Cursor in) {
    do {
      switch (DATABASE_OPTIONS.next(in, notes)) {
        case "SUPPRESSTRIGGERS" -> firesTriggers = false;
        case "NOSUPPRESSTRIGGERS" -> firesTriggers = true;
        case "SETTAG" -> tag = in.accept("NULL") ? null : Values.tag(in);
        default -> {}
      }
    } while (in.hasMore());
  }

  void convert(Cursor in, int start) {
    Conversion next = Conversion.read(in);
    if (next.contradicts(conversions)) {
      throw in.error(start, "there is another CONVERT " + next.rule() + " above; keep one of them");
    }
    conversions.add(next);
  }

  /** What follows TARGETDB LIBFILE. */
  void library(Cursor in, int start) {
    adapter(in, start);
    if (in.accept("SET")) {
      in.keyword(List.of("PROPERTY"));
      in.skipBlanks();
      in.accept('=');
      properties = Values.path(in, "a .props file");
    }
  }

  /** What follows CUSEREXIT. */
  void userExit(Cursor in, int start) {
    adapter(in, start);
    Values.word(in, "the routine's name");
    while (in.hasMore()) {
      if (in.keyword(List.of("PASSTHRU", "INCLUDEUPDATEBEFORES", "PARAMS")).equals("PARAMS")) {
        properties = Values.path(in, "a .props file");
      }
    }
  }

  boolean hasHandler() {
    return handlerAt != null;
  }

  /** GoldenGate's older Java adapter ran in a pump that wrote no trail. */
  ReplicatParams ofAdapter(Draft draft) {
    Identity file = draft.identity;
    var sameName = new TablePattern(null, NamePattern.ANY, NamePattern.ANY);
    for (TableRule table : draft.trails.allTables()) {
      if (!table.columns().isEmpty()
          || !table.exceptColumns().isEmpty()
          || !table.tokens().isEmpty()
          || table.predicate() != null) {
        throw file.error(
            "CUSEREXIT",
            "a handler's process takes no COLS, COLSEXCEPT, TOKENS or SQLPREDICATE; move them to"
                + " the extract that feeds it");
      }
      maps.add(
          MapRule.plain(
              table.source(),
              Objects.requireNonNullElse(table.target(), sameName),
              table.truncates(),
              table.shaping()));
    }
    if (!draft.trails.names().isEmpty()) {
      throw file.error("CUSEREXIT", "a handler's process writes no trail; add a pump for that");
    }
    notes.warn(
        Objects.requireNonNull(handlerAt),
        "a handler runs in a replicat; add this process with ADD REPLICAT name, EXTTRAIL trail");
    return finish(draft);
  }

  ReplicatParams finish(Draft draft) {
    Identity file = draft.identity;
    Login login = draft.login.finish();
    if (login.equals(Login.NONE) && !hasHandler()) {
      throw file.error("the replicat has no database; add USERIDALIAS connection");
    }
    if (maps.isEmpty()) {
      throw file.error("the replicat maps no table; add MAP schema.table, TARGET schema.table;");
    }
    if (hasHandler() && !draft.options.statements.isEmpty()) {
      throw file.error(
          "SQLEXEC", "SQLEXEC needs a database, and this replicat has a handler; remove it");
    } else if (hasHandler() && file.uses("COLMATCH")) {
      throw file.error("COLMATCH", "a handler has no columns to match; rename them with COLMAP");
    }
    overruled.forEach(
        (table, error) -> {
          if (draft.excluded.stream()
              .noneMatch(each -> each.matches(table.schema().text(), table.table().text()))) {
            throw error;
          }
        });
    List<String> trails = draft.trails.names();
    if (trails.size() > 1) {
      throw file.error("a replicat reads one trail; keep one EXTFILE or EXTTRAIL");
    }
    return new ReplicatParams(
        file.name(),
        login,
        handlerAt == null ? null : handler(draft, handlerAt),
        maps.stream().map(rule -> rule.converting(Set.copyOf(conversions))).toList(),
        List.copyOf(draft.excluded),
        new ApplySettings(groupedChanges, firesTriggers, tag, delay, foldsNames, ignoresCascades),
        draft.ddl.finish(DdlRules.Scope.MAPPED),
        new ReplicatParams.Run(file.uses("SPECIALRUN"), trails.isEmpty() ? null : trails.get(0)),
        draft.maxLoadRate,
        retention.finish(maps, hasHandler()),
        List.copyOf(events),
        draft.options.finish(file.name()));
  }

  private String handler(Draft draft, int start) {
    String path = properties != null ? properties : draft.login.adapterProperties();
    if (path == null) {
      path = draft.identity.name() + (draft.identity.uses("CUSEREXIT") ? ".properties" : ".props");
    }
    String name = Library.baseName(path);
    draft.lookFor(path, start, name + " is not at hand; import it before the replicat starts");
    return name;
  }

  private void adapter(Cursor in, int start) {
    int libraryAt = in.nextOffset();
    if (!Library.baseName(Values.path(in, "a library")).contains("ggjava")) {
      throw in.error(
          libraryAt,
          "no native library is loaded; for files, HDFS or Kafka write"
              + " TARGETDB LIBFILE libggjava.so SET property=name.props in a replicat");
    }
    handlerAt = start;
  }
}
