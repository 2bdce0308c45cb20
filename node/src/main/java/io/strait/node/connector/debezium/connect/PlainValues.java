package io.strait.node.connector.debezium.connect;

import static java.util.Objects.requireNonNull;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import io.strait.node.connector.debezium.LogReading;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of all of Debezium's converters, which round, shift or drop some values and leave
 * out columns of types that they do not know.
 */
public final class PlainValues implements CustomConverter<SchemaBuilder, RelationalColumn> {
  private @Nullable LogReading reading;

  @Override
  public void configure(Properties settings) {
    reading = Settings.work(settings.getProperty(Settings.ID)).reading();
  }

  @Override
  public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> into) {
    LogReading engine = requireNonNull(reading);
    into.register(
        SchemaBuilder.string().optional(), value -> value == null ? null : engine.plain(value));
  }
}
