package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.Conflicts;
import io.strait.config.rules.Conflicts.Compared;
import io.strait.config.rules.Conflicts.Method;
import io.strait.config.rules.Conflicts.Resolution;
import io.strait.config.rules.Conflicts.Scope;
import io.strait.config.rules.RowOperation;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The COMPARECOLS and RESOLVECONFLICT options of one MAP. */
final class ConflictsDraft {
  private static final Set<Method> COMPARING =
      Set.of(Method.USEMAX, Method.USEMAXEQ, Method.USEMIN, Method.USEMINEQ);

  private final Map<RowOperation, Compared> compared = new EnumMap<>(RowOperation.class);
  private final Map<Conflicts.Type, List<Resolution>> resolutions =
      new EnumMap<>(Conflicts.Type.class);

  void compared(Cursor in) {
    Clauses.open(in);
    do {
      in.keyword(List.of("ON"));
      RowOperation operation = RowOperation.valueOf(in.keyword(List.of("UPDATE", "DELETE")));
      Scope scope = Clauses.keyword(in, Scope.class);
      boolean lists = scope == Scope.KEYINCLUDING || scope == Scope.ALLEXCLUDING;
      compared.put(operation, new Compared(scope, lists ? Clauses.columns(in) : List.of()));
    } while (Clauses.continues(in));
  }

  void resolutions(Cursor in) {
    Clauses.open(in);
    int start = in.nextOffset();
    Conflicts.Type type = Clauses.keyword(in, Conflicts.Type.class);
    var list = new ArrayList<Resolution>();
    do {
      list.add(resolution(in, type));
    } while (Clauses.continues(in));
    if (resolutions.put(type, List.copyOf(list)) != null) {
      throw in.error(start, type + " is resolved twice; put its resolutions in one clause");
    }
  }

  Conflicts finish() {
    return new Conflicts(Map.copyOf(compared), Map.copyOf(resolutions));
  }

  private static Resolution resolution(Cursor in, Conflicts.Type type) {
    Clauses.open(in);
    Values.word(in, "DEFAULT or a name for the resolution");
    int start = in.nextOffset();
    Method method = Clauses.keyword(in, Method.class);
    boolean rowIsMissing =
        type == Conflicts.Type.UPDATEROWMISSING || type == Conflicts.Type.DELETEROWMISSING;
    if (method == Method.USEDELTA
        ? type != Conflicts.Type.UPDATEROWEXISTS
        : rowIsMissing && COMPARING.contains(method)) {
      throw in.error(
          start, "%s cannot resolve %s; use OVERWRITE, IGNORE or DISCARD".formatted(method, type));
    }
    NamePattern deciding = null;
    if (COMPARING.contains(method)) {
      Clauses.open(in);
      deciding = Clauses.column(in);
      in.close();
    }
    List<NamePattern> columns = in.accept("COLS") ? Clauses.columns(in) : List.of();
    in.close();
    return new Resolution(method, deciding, columns);
  }
}
