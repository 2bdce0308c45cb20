package io.strait.persistence.change;

/**
 * Where a record stands.
 *
 * @param event the number of its trail event; 0 for a row that a load reads from its table
 * @param record its place in that event, so that the pair grows with each record of a trail
 * @param sequence its place among the changes of its transaction, from 1
 */
public record Place(Entry.Begin transaction, long event, int record, long sequence) {
  /** Of a row that is loaded as of this position. */
  public static Place ofLoad(long snapshotPosition) {
    return new Place(
        new Entry.Begin(snapshotPosition, System.currentTimeMillis() * 1000, 0, ""), 0, 0, 0);
  }

  public long csn() {
    return transaction.csn();
  }
}
