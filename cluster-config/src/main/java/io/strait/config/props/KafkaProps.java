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
            .map(KafkaProps::topic)
            .orElse(Template.of("${fullyQualifiedTableName}")),
        handler
            .line("keyMappingTemplate")
            .map(TemplateReader::read)
            .orElse(Template.of("${primaryKeys}")),
        FormatProps.read(handler, FormatProps.Kind.valueOf(format.toUpperCase(Locale.ROOT))));
  }

  private static Template topic(Line line) {
    Template topic = TemplateReader.read(line);
    if (topic.parts().stream()
        .anyMatch(
            part ->
                part instanceof Template.Text text
                    && !text.text().matches("[a-zA-Z0-9._-]{0,249}"))) {
      throw line.expected(
          "a topic's name, of up to 249 letters, digits, dots, hyphens and underscores");
    }
    if (topic.uses(
        Template.Keyword.PRIMARY_KEYS,
        Template.Keyword.POSITION,
        Template.Keyword.XID,
        Template.Keyword.UUID)) {
      throw line.expected("no keyword that would make a topic for every row or transaction");
    }
    return topic;
  }
}
