package io.strait.config.params;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the SQLEXEC option of a MAP. */
final class Lookups {
  private static final String PLAIN_NAME = "[A-Za-z_][A-Za-z0-9_$]*+";
  private static final OptionTable OPTIONS =
      OptionTable.of(
              "ID QUERY PARAMS NOPARAMS BEFOREFILTER AFTERFILTER EXEC ERROR SPNAME ON ALLPARAMS")
          .unused("buffers grow as needed", "PARAMBUFSIZE+ MAXVARCHARLEN+")
          .unused("what a query writes is committed with the rows", "DBOP")
          .unused("there is no trace file", "TRACE ALL");

  private Lookups() {}

  static Shaping.Lookup read(Cursor in, int start, Draft draft) {
    NamePattern id = null;
    Sql.Prepared query = null;
    String routine = null;
    var values = new LinkedHashMap<String, Expression>();
    boolean beforeFilter = false;
    boolean once = false;
    boolean raises = true;
    boolean takesMissing = false;
    Set<RowOperation> on = EnumSet.noneOf(RowOperation.class);
    Clauses.open(in);
    do {
      int optionAt = in.nextOffset();
      switch (OPTIONS.next(in, draft.notes)) {
        case "ID" -> id = Clauses.column(in);
        case "QUERY" -> {
          String sql = Sql.text(in);
          if (Sql.mayEndTransaction(sql)) {
            throw in.error(
                optionAt,
                "this could end the replicat's transaction; give one statement that reads or writes rows");
          }
          query = Sql.prepare(sql);
        }
        case "PARAMS" -> parameters(in, draft.toggles, values);
        case "BEFOREFILTER" -> beforeFilter = true;
        case "AFTERFILTER" -> beforeFilter = false;
        case "EXEC" -> once = in.keyword(List.of("MAP", "SOURCEROW", "ONCE")).equals("ONCE");
        case "ERROR" ->
            raises =
                !List.of("IGNORE", "REPORT")
                    .contains(in.keyword(List.of("IGNORE", "REPORT", "RAISE", "FINAL", "FATAL")));
        case "ON" -> on.add(Clauses.keyword(in, RowOperation.class));
        case "ALLPARAMS" ->
            takesMissing = in.keyword(List.of("REQUIRED", "OPTIONAL")).equals("OPTIONAL");
        case "TRACE" -> in.accept("ERROR");
        case "SPNAME" -> routine = routine(in);

        default -> {}
      }
    } while (Clauses.continues(in));
    Shaping.Call call;
    List<String> names;
    if (routine != null && query == null) {
      names = List.copyOf(values.keySet());
      if (!names.stream().allMatch(name -> name.matches(PLAIN_NAME))) {
        throw in.error(start, "the parameters of SPNAME take plain names; use QUERY for others");
      }
      call = new Shaping.Routine(routine, names);
      id =
          id != null ? id : new NamePattern(routine.substring(routine.lastIndexOf('.') + 1), false);
    } else if (id != null && query != null) {
      names = query.names();
      call = new Shaping.Query(query.query());
    } else {
      throw in.error(start, "SQLEXEC needs a name and a query; write (ID name, QUERY '...')");
    }
    var parameters = new ArrayList<Expression>();
    for (String name : names) {
      Expression value = values.get(name);
      if (value == null) {
        throw in.error(
            start, "the query's parameter has no value; add PARAMS (" + name + " = column)");
      }
      parameters.add(value);
    }
    return new Shaping.Lookup(
        id,
        call,
        List.copyOf(parameters),
        on.isEmpty() ? RowOperation.ALL : Set.copyOf(on),
        beforeFilter,
        once,
        takesMissing,
        raises);
  }

  private static String routine(Cursor in) {
    int start = in.nextOffset();
    String name = Values.word(in, "a routine's name");
    if (!name.matches("(" + PLAIN_NAME + "\\.){0,2}" + PLAIN_NAME)) {
      throw in.error(start, "SPNAME takes a plain name; call another with QUERY");
    }
    return name;
  }

  private static void parameters(Cursor in, Toggles toggles, Map<String, Expression> values) {
    Clauses.open(in);
    do {
      String name = Clauses.column(in).text().toLowerCase(Locale.ROOT);
      values.put(name, Clauses.assigned(in, toggles));
    } while (Clauses.continues(in));
  }
}
