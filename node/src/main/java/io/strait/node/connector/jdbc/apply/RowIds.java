package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.types.NativeColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the server has an address for each row, and goes straight to it. */
public record RowIds(RowStatements statements, String pseudoColumn) implements RowAddresses {
  @Override
  public String of(List<BoundColumn> match) {
    return pseudoColumn;
  }

  /** Oracle takes a thousand in one list. */
  @Override
  public int mostValues() {
    return 1000;
  }

  @Override
  public int delete(Scan scan) {
    return statements.delete(
        key(),
        scan.hits().stream().<@Nullable Object[]>map(hit -> new Object[] {hit.address()}).toList());
  }

  @Override
  public int update(Scan scan, List<BoundColumn> set, List<@Nullable Object[]> values) {
    return statements.update(
        set,
        key(),
        scan.hits().stream()
            .map(
                hit ->
                    new RowStatements.Change(
                        values.get(hit.wanted().get(0)), new Object[] {hit.address()}))
            .toList());
  }

  private List<BoundColumn> key() {
    return List.of(
        new BoundColumn(
            new NativeColumn(pseudoColumn, "rowid", "", 0, 0, 0, "", "", true, true, false, false),
            pseudoColumn,
            TEXT));
  }
}
