package io.strait.node.connector.handler;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.Library;
import io.strait.config.props.HandlerProps;
import io.strait.config.syntax.Source;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.EventId;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tables and changes in text form, and a handler to give them to. */
public final class Records {
  /** Stands for a value that the source did not log. */
  public static final String ABSENT = Rows.ABSENT;

  private Records() {}

  public static Column column(String name, DataType.Kind kind) {
    return column(name, DataType.of(kind));
  }

  public static Column column(String name, DataType type) {
    return new Column(name, type, 0, -1, "any", name.equals("id"), false);
  }

  /** Its key is {@code id}, if it has such a column. */
  public static TableDefinition table(String name, Column... columns) {
    return new TableDefinition(
        new TableName("shop", name),
        "test",
        "",
        name.hashCode() & Integer.MAX_VALUE,
        TableDefinition.Encoding.TEXT,
        List.of(columns),
        List.of(),
        List.of(),
        Stream.of(columns).map(Column::name).filter("id"::equals).toList());
  }

  public static TableDefinition notes(String name) {
    return table(name, column("id", DataType.Kind.INT32), column("body", DataType.Kind.TEXT));
  }

  public static Row row(String... values) {
    return Rows.text(values);
  }

  /** In a transaction that was committed at 2021-03-14 02:30:00.5. */
  public static Place place(long event, int record) {
    return new Place(new Entry.Begin(event, 1_615_689_000_500_000L, 77, ""), event, record, record);
  }

  public static Checkpoint checkpoint(long event) {
    return new Checkpoint("aa", 1, new EventId(event, 5), Checkpoint.WHOLE_EVENT, "cap", event, 0);
  }

  public static void insert(DeliveryTarget to, TableDefinition table, String... values) {
    to.change(
        table.name(),
        new Entry.RowChange(table, Entry.Operation.INSERT, null, row(values)),
        place(1, 1));
  }

  public static void update(DeliveryTarget to, TableDefinition table, Row before, Row after) {
    to.change(
        table.name(),
        new Entry.RowChange(table, Entry.Operation.UPDATE, before, after),
        place(1, 2));
  }

  public static void delete(DeliveryTarget to, TableDefinition table, String... values) {
    to.change(
        table.name(),
        new Entry.RowChange(table, Entry.Operation.DELETE, row(values), null),
        place(1, 3));
  }

  /** Of a fault that this throws. */
  public static Code codeOf(org.assertj.core.api.ThrowableAssert.ThrowingCallable failing) {
    Throwable thrown = org.assertj.core.api.Assertions.catchThrowable(failing);
    assertThat(thrown).isInstanceOf(Fault.class);
    return ((Fault) thrown).code();
  }

  public static void publish(DeliveryTarget target, long event) {
    target.commit(checkpoint(event), List.of());
    assertThat(target.publish(checkpoint(event), true)).isEqualTo(checkpoint(event));
  }

  /** Each line that does not begin with {@code gg.} is a property of the handler. */
  public static String props(String lines) {
    return "gg.handlerlist=out\n" + lines.replaceAll("(?m)^(?!gg\\.)(?=.)", "gg.handler.out.");
  }

  /** Not yet claimed. */
  public static DeliveryTarget open(String lines, long epoch) {
    return open(lines, "", new Owner("c", "rep", epoch), note -> {});
  }

  /** {@code other} is the text of any further file that the properties name. */
  public static DeliveryTarget open(
      String lines, String other, Owner owner, Consumer<String> notes) {
    Library library = path -> new Source(path, 1, path.equals("out.props") ? props(lines) : other);
    HandlerProps props = HandlerSetup.readProps("out.props", library);
    return (DeliveryTarget)
        Connectors.of(props)
            .open(new HandlerSetup(props, library, owner, new Scope(), notes))
            .applying();
  }
}
