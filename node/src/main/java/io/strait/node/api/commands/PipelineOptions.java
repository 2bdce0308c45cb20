package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.names.ColumnName;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.Conversion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a pipeline besides its tables. What is not asked stays as it is.
 *
 * @param filters the condition that the rows of a table must meet
 */
record PipelineOptions(
    List<ColumnName> excludedColumns,
    Map<ColumnName, Mask> masks,
    Map<TablePattern, String> filters,
    Set<Conversion> conversions,
    @Nullable NamePattern targetSchema,
    @Nullable Boolean foldsNames,
    boolean overwrite,
    boolean dryRun) {
  static final PipelineOptions NONE =
      new PipelineOptions(List.of(), Map.of(), Map.of(), Set.of(), null, null, false, false);

  private static final String NAMES = "(?:\"[^\"]*+\"|[^\"%s])++";
  private static final Pattern MASK =
      Pattern.compile("(?i)\\G(" + NAMES.formatted("=,") + ")=\\s*(hash|null)\\s*(?:,|$)");
  private static final Pattern FILTER =
      Pattern.compile("(?s)(" + NAMES.formatted(":") + "):(.*\\S.*)");

  enum Mask {
    HASH,
    NULL
  }

  static PipelineOptions of(ReplicateRequest request) {
    return new PipelineOptions(
        request.excludeColumns() == null
            ? List.of()
            : ColumnName.parseList("--exclude-column", request.excludeColumns()),
        masks(requireNonNullElse(request.masks(), "")),
        filters(requireNonNullElse(request.where(), List.of())),
        request.convert() == null ? Set.of() : Conversion.parseOptions(request.convert()),
        request.targetSchema() == null ? null : schema(request.targetSchema()),
        request.names() == null ? null : folds(request.names()),
        request.overwrite(),
        request.isDryRun());
  }

  private static Map<ColumnName, Mask> masks(String text) {
    Map<ColumnName, Mask> masks = new LinkedHashMap<>();
    Matcher next = MASK.matcher(text);
    for (int read = 0; read < text.length(); read = next.end()) {
      if (!next.find()) {
        throw new InputException("write --mask as schema.table.column=hash, or =null");
      }
      masks.put(
          ColumnName.parseList("--mask", next.group(1).strip()).get(0),
          Mask.valueOf(next.group(2).toUpperCase(Locale.ROOT)));
    }
    return masks;
  }

  private static Map<TablePattern, String> filters(List<String> typed) {
    Map<TablePattern, String> filters = new LinkedHashMap<>();
    for (String filter : typed) {
      Matcher parts = FILTER.matcher(filter);
      List<TablePattern> tables =
          parts.matches() ? TablePatterns.parseList("--where", parts.group(1).strip()) : List.of();
      if (tables.size() != 1 || tables.get(0).isWildcard()) {
        throw new InputException(
            "write --where as 'schema.table:condition', once for each table and with no wildcard");
      }
      filters.merge(
          tables.get(0),
          parts.group(2).strip().replaceAll("\\s*\\R\\s*", " "),
          "(%s) AND (%s)"::formatted);
    }
    return filters;
  }

  static NamePattern schema(String typed) {
    List<TablePattern> patterns = TablePatterns.parseList("--target-schema", typed.strip() + ".*");
    if (patterns.size() != 1 || patterns.get(0).schema().isWildcard()) {
      throw new InputException("--target-schema takes the name of one schema, with no wildcard");
    }
    return patterns.get(0).schema();
  }

  private static boolean folds(String typed) {
    return switch (typed.strip().toLowerCase(Locale.ROOT)) {
      case "keep" -> false;
      case "native" -> true;
      default -> throw new InputException("--names takes keep or native");
    };
  }
}
