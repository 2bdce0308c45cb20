package io.strait.node.connector.postgres.transfer;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.connector.postgres.transfer.LargeObjectReads.Holdings;
import io.strait.node.connector.postgres.transfer.LargeObjectReads.Piece;
import io.strait.node.connector.postgres.transfer.LargeObjectReads.Stored;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.cutover.Transfer;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A database's large objects, which logical decoding passes over. Each server computes a checksum
 * of each, and only those that differ are copied, under their own numbers.
 *
 * @param references empty if all of them move; else the target's columns that name those which do
 */
public record LargeObjects(
    SourceView source, Session target, Holdings holdings, List<String> references)
    implements Transfer {
  private static final int OBJECTS_PER_PAGE = 500;
  private static final int BYTES_PER_READ = 4 << 20;
  private static final String MAY_ACT_AS =
      "select pg_has_role(oid, 'usage') from pg_roles where rolname = ?";

  /**
   * Where some tables or rows stay behind, only the objects that the target's rows refer to move.
   * Empty if none does.
   */
  public static Optional<Transfer> of(Session target, Move move) {
    Holdings holdings = move.source().ask(new LargeObjectReads.Overview());
    List<String> references = new ArrayList<>();
    boolean whole = holdings.hasAny() && !holdings.isKeptBack();
    for (Map.Entry<TableName, List<String>> table : holdings.oidColumns().entrySet()) {
      List<TableCopy> copies =
          move.copies().stream().filter(copy -> copy.source().equals(table.getKey())).toList();
      whole &= copies.stream().anyMatch(TableCopy::exact);
      copies.forEach(
          copy ->
              table.getValue().stream()
                  .filter(copy.unchanged()::contains)
                  .forEach(
                      column ->
                          references.add(
                              "select "
                                  + Quote.name(column)
                                  + "::int8 from "
                                  + Quote.table(copy.target()))));
    }
    return whole || !references.isEmpty()
        ? Optional.of(
            new LargeObjects(move.source(), target, holdings, whole ? List.of() : references))
        : Optional.empty();
  }

  @Override
  public String subject() {
    return "the large objects";
  }

  @Override
  public boolean isIncremental() {
    return true;
  }

  @Override
  public boolean isTargetEmpty() {
    return !target.call(LargeObjectReads::hasAny);
  }

  @Override
  public void copy(boolean mayReplace) {
    if (holdings.isKeptBack()) {
      throw new Fault(
          Code.REMOTE_REFUSED,
          "The source's site sends large objects only if it keeps no table, column or row back. Copy those that the target needs by hand.",
          "");
    } else if (!references.isEmpty()) {
      forEachPage(String.join(" union ", references), page -> copy(page, mayReplace));
      return;
    }
    for (long after = 0; after >= 0; ) {
      List<Long> page = source.ask(new LargeObjectReads.Numbers(after, OBJECTS_PER_PAGE));
      copy(page, mayReplace);
      long last = page.isEmpty() ? -1 : page.get(page.size() - 1);
      if (mayReplace) {
        unlinkOthers(after, last, page);
      }
      after = last;
    }
  }

  /**
   * Those that the target alone has in a range of numbers, which has no end if {@code last} is
   * below 0.
   */
  private void unlinkOthers(long after, long last, List<Long> kept) {
    forEachPage(
        "select oid::int8 from pg_largeobject_metadata where oid > '%s'%s"
            .formatted(after, last < 0 ? "" : " and oid <= '" + last + "'"),
        page ->
            page.stream()
                .filter(number -> !kept.contains(number))
                .forEach(number -> target.execute("select lo_unlink(" + number + ")")));
  }

  private void copy(List<Long> page, boolean mayReplace) {
    LargeObjectReads.Descriptions descriptions = new LargeObjectReads.Descriptions(page);
    Map<Long, Stored> present =
        target.call(descriptions::read).stream()
            .collect(Collectors.toMap(Stored::number, each -> each));
    String sourceLogin = holdings.login();
    String owner =
        target.call(
            open ->
                Sql.holds(open, MAY_ACT_AS, sourceLogin)
                    ? sourceLogin
                    : Sql.text(open, "select current_user"));
    List<Stored> differing =
        source.ask(descriptions).stream()
            .map(each -> each.owner().equals(sourceLogin) ? each.ownedBy(owner) : each)
            .filter(each -> !each.equals(present.get(each.number())))
            .toList();
    target.transact(
        open -> {
          for (Stored wanted : differing) {
            Stored there = present.get(wanted.number());
            if (there != null && !mayReplace && !there.checksum().equals(wanted.checksum())) {
              throw new Fault(
                  Code.TARGET_TABLE_REFUSED,
                  "It has a large object "
                      + wanted.number()
                      + " of its own, with other content; remove that with lo_unlink.",
                  "");
            }
            Sql.execute(
                open,
                (there != null ? "select lo_unlink(" + wanted.number() + "); " : "")
                    + "select lo_create("
                    + wanted.number()
                    + ")");
          }
          fill(open, differing);
          for (Stored object : differing) {
            Sql.execute(
                open,
                "ALTER LARGE OBJECT "
                    + object.number()
                    + " OWNER TO "
                    + Quote.name(object.owner())
                    + "; "
                    + object.grants());
          }
          return true;
        });
  }

  private void fill(Connection open, List<Stored> objects) throws SQLException {
    List<Piece> pieces = new ArrayList<>();
    long bytes = 0;
    for (Stored object : objects) {
      for (long start = 0; start < object.size(); start += LargeObjectReads.CHUNK_BYTES) {
        pieces.add(new Piece(object.number(), start));
        bytes += Math.min(LargeObjectReads.CHUNK_BYTES, object.size() - start);
        if (bytes >= BYTES_PER_READ) {
          write(open, pieces);
          pieces = new ArrayList<>();
          bytes = 0;
        }
      }
    }
    write(open, pieces);
  }

  private void write(Connection open, List<Piece> pieces) throws SQLException {
    List<byte[]> contents =
        pieces.isEmpty() ? List.of() : source.ask(new LargeObjectReads.Contents(pieces));
    for (int i = 0; i < pieces.size(); i++) {
      Sql.list(
          open,
          "select lo_put(?::int8::oid, ?, ?)",
          row -> true,
          pieces.get(i).number(),
          pieces.get(i).start(),
          contents.get(i));
    }
  }

  /** The target holds the list, so that its length does not count here. */
  private void forEachPage(String numbers, Consumer<List<Long>> action) {
    target.execute("declare numbers cursor with hold for " + numbers);
    try {
      for (List<Long> page = nextPage(); !page.isEmpty(); page = nextPage()) {
        action.accept(page);
      }
    } finally {
      target.execute("close numbers");
    }
  }

  private List<Long> nextPage() {
    return target.call(
        open ->
            Sql.list(open, "fetch " + OBJECTS_PER_PAGE + " from numbers", row -> row.getLong(1)));
  }
}
