package io.strait.config.props;

import java.util.List;
import java.util.Locale;

/**
 * The {@code kafka} handler.
 *
 * @param producerFile names the producer's own properties
 */
public record KafkaProps(String producerFile, Template topic, Template key, FormatProps format)
    implements HandlerProps {
  static KafkaProps read(Settings settings) {
    Section handler = settings.handler();
    List<String> formats = List.of("json", "json_row", "delimitedtext");
    String format =
        handler.line("format").map(line -> Section.choice(line, formats)).orElse("json");
    return new KafkaProps(
        handler.required("kafkaProducerConfigFile", "producer.properties").value(),
        handler
            .line("topicMappingTemplate")
            .or(() -> handler.line("topicName"))
            .map(TemplateReader::read)
            .orElse(Template.of("${fullyQualifiedTableName}")),
        handler
            .line("keyMappingTemplate")
            .map(TemplateReader::read)
            .orElse(Template.of("${primaryKeys}")),
        FormatProps.read(handler, FormatProps.Kind.valueOf(format.toUpperCase(Locale.ROOT))));
  }
}
