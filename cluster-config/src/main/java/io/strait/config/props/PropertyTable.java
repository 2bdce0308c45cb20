package io.strait.config.props;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every property that is known: built, without effect, or refused by name. One that would change
 * the data and is not built is refused.
 */
final class PropertyTable {
  private static final String ONCE = "each change is delivered exactly once";

  /** Whole keys. */
  static final List<Property> GLOBAL =
      rows(
          built("gg.handlerlist gg.target gg.classpath"),
          noEffect(
              "gg.log* gg.report.* gg.stats.* javawriter.stats.* goldengate.log.* log.* log4j*",
              "see VIEW REPORT and STATS"),
          refused(
              "goldengate.userexit.timestamp",
              "times are always in UTC; remove it if UTC will do",
              "utc"),
          noEffect("javawriter.* jvm.* goldengate.* ggjava.*", "the handler runs inside the node"),
          refused(
              "gg.includeggtokens", "leave tokens out with the handler's includeTokens", "true"),
          refused(
              "gg.mdp.* gg.mdp",
              "a metadata provider would choose the columns and their types; choose them with COLMAP, and remove it"),
          refused(
              "gg.format.timestamp",
              "dates are written as ISO 8601 has them; for another form, use @DATE in a COLMAP"),
          refused(
              "gg.aggregate.operations",
              "files and topics get every change, and an Iceberg table the net change anyway; remove it",
              "false"),
          noEffect("gg.compressed.update", "updates carry the whole row"),
          noEffect(
              "gg.aggregate.* gg.operation.aggregator.* gg.validate.keyupdate gg.adapter.* gg.source",
              "changes are grouped and applied as the target needs"),
          refused("gg.schemareplace*", "rename tables and columns with MAP and COLMAP"),
          refused(
              "gg.contentreplace*",
              "delimiters and line breaks in values are escaped; change others with COLMAP"),
          refused("gg.binaryencoding", "binary values are written in Base64", "base64"));

  /** After {@code gg.handler.NAME.}, for every handler. */
  private static final List<Property> COMMON =
      rows(
          built("type"),
          noEffect("mode", "every change is one record, and transactions are delivered whole"),
          noEffect("minGroupSize maxGroupSize", "transactions are grouped as they arrive"));

  private static final List<Property> FORMAT =
      rows(
          built(
              """
              format includeTokens format.metaColumnsTemplate format.includeTokens
              format.includeOpType format.includeTableName format.includeOpTimestamp
              format.includeCurrentTimestamp format.includePosition format.includePrimaryKeys
              format.insertOpKey format.updateOpKey format.deleteOpKey format.truncateOpKey
              format.pkUpdateHandling format.treatAllColumnsAsStrings format.iso8601Format
              format.fieldDelimiter format.lineDelimiter format.jsonDelimiter
              format.fieldDelimiterEscaped format.lineDelimiterEscaped format.keyValueDelimiter
              format.keyValuePairDelimiter format.nullValueRepresentation
              format.missingValueRepresentation format.includeColumnNames
              format.wrapStringsInQuotes format.omitNullValues
              """),
          noEffect(
              "format.schemaDirectory format.generateSchema format.versionSchemas",
              "Avro and Parquet files hold their schema, and no other is written"),
          noEffect(
              """
              format.enableDecimalLogicalType format.enableTimestampLogicalType
              format.oracleNumberScale format.maxPrecision
              """,
              "each column gets a type that holds its values exactly"),
          refused(
              "format.mapOracleNumbersAsStrings format.mapLargeNumbersAsStrings",
              "a number is written as text only where no type holds it exactly; use format.treatAllColumnsAsStrings, or remove it",
              "false"),
          refused("format.useLegacyFormat", "each format has one layout; remove it", "false"),
          refused("format.encoding", "text is written in UTF-8", "UTF-8", "UTF8"),
          refused("format.prettyPrint", "each record is one line", "false"),
          refused("format.flatten", "use format=json_row", "false"),
          noEffect("format.flattenDelimiter", "nothing is flattened"),
          refused("format.wrapMessageInGenericAvroMessage", "use avro_row_ocf", "false"),
          refused("format.includeGroupCols", "add a column with COLMAP", "false"));

  private static final List<Property> FILES =
      rows(
          built(
              """
              pathMappingTemplate fileNameMappingTemplate maxFileSize fileRollInterval
              inactivityRollInterval partitionByTable partitioner.* compressionCodec
              """),
          noEffect("rollOnMetadataChange", "a change of columns always starts a new file"),
          noEffect("rollOnShutdown", "STOP always publishes what is open"),
          noEffect(
              "stateFileDirectory schemaFilePath",
              "the checkpoint is kept with the files, in the folder .strait"),
          noEffect(
              "fileWriteActiveSuffix openNextFileAtRoll hsync flushOnCommit writeBufferSize",
              "a file appears only when it is finished"));

  private static final List<Property> FILEWRITER =
      rows(
          built("eventHandler finalizeAction fileRenameMappingTemplate movePathMappingTemplate"),
          refused("atTime", "use fileRollInterval"));

  private static final List<Property> HADOOP_LOGIN =
      built("authType kerberosPrincipal kerberosKeytabFile");

  private static final List<Property> HDFS =
      rows(
          built("rootFilePath fileSuffix"),
          HADOOP_LOGIN,
          noEffect("hive*", "create the Hive table with the statement that VIEW HIVE prints"));

  private static final List<Property> KAFKA =
      rows(
          built("kafkaProducerConfigFile topicMappingTemplate keyMappingTemplate topicName"),
          noEffect("blockingSend transactionsEnabled", ONCE + ", in Kafka's transactions"),
          noEffect("schemaTopicName logSuccessfullySentMessages", "only changes are sent"),
          refused(
              "topicPartitioning", "use topicMappingTemplate=${fullyQualifiedTableName}", "none"),
          refused("schemaPrClassName producerRecordClass", "use the topic and key templates"),
          refused("metaHeadersTemplate", "use format.metaColumnsTemplate"));

  private static final List<Property> ICEBERG =
      rows(
          built(
              """
              catalogType catalogName warehouseLocation fileSystemScheme jdbcUrl jdbcUser
              jdbcPassword restCatalogUri restCatalogProperties icebergTableProperties
              fileRollInterval appendOnly
              """),
          HADOOP_LOGIN,
          noEffect("maxFileSize inactivityRollInterval", "commits follow fileRollInterval"),
          refused("fileFormat", "data files are written in Parquet", "parquet"),
          refused(
              "aws* gcs* gcp* azure* nessie* polaris* proxy* partitionSpecFile",
              "the catalogs are hadoop, jdbc and rest, over file and hdfs"));

  /** After {@code gg.eventhandler.NAME.}, for those that finish a file writer's files. */
  static final List<Property> EVENT_HANDLER =
      rows(
          built(
              """
              type eventHandler pathMappingTemplate fileNameMappingTemplate compressionCodec
              writeToHDFS
              """),
          HADOOP_LOGIN,
          noEffect("finalizeAction", "only the last step's files are written"),
          noEffect(
              "dictionaryEncoding validation dictionaryPageSize pageSize maxPaddingSize rowGroupSize",
              "Parquet's layout is chosen to fit the node's memory"));

  private PropertyTable() {}

  static List<Property> of(HandlerType type) {
    return switch (type) {
      case FILEWRITER -> rows(COMMON, FORMAT, FILES, FILEWRITER);
      case HDFS -> rows(COMMON, FORMAT, FILES, HDFS);
      case KAFKA -> rows(COMMON, FORMAT, KAFKA);
      case ICEBERG -> rows(COMMON, ICEBERG);
    };
  }

  private static List<Property> built(String names) {
    return each(names, Property.Status.BUILT, "", List.of());
  }

  private static List<Property> noEffect(String names, String reason) {
    return each(names, Property.Status.NO_EFFECT, reason, List.of());
  }

  private static List<Property> refused(String names, String remedy, String... harmless) {
    return each(names, Property.Status.REFUSED, remedy, List.of(harmless));
  }

  private static List<Property> each(
      String names, Property.Status status, String reason, List<String> harmless) {
    return Stream.of(names.strip().split("\\s+"))
        .map(name -> new Property(name, status, reason, harmless))
        .toList();
  }

  @SafeVarargs
  private static List<Property> rows(List<Property>... groups) {
    List<Property> all = new ArrayList<>();
    for (List<Property> group : groups) {
      all.addAll(group);
    }
    return List.copyOf(all);
  }
}
