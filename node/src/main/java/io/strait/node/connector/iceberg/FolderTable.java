package io.strait.node.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * A table of the Hadoop catalog, whose versions are numbered files. Iceberg's own commit to one is
 * not safe from a writer that wakes from a freeze: a local rename replaces its target, and the name
 * of a version that has been deleted is free again.
 *
 * <p>Invariant: a writer makes its drafts, then checks that its base is the last version, then
 * moves them. Whoever deletes an old version first deletes the drafts that could take its name.
 */
final class FolderTable implements TableOperations {
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json");
  private static final Pattern DRAFT = Pattern.compile("\\.strait-(\\d{1,18})-.*");

  private final Warehouse warehouse;
  private final String folder;
  private @Nullable TableMetadata current;
  private long version;

  FolderTable(Warehouse warehouse, String location) {
    this.warehouse = warehouse;
    folder = location + "/metadata";
  }

  @Override
  public @Nullable TableMetadata current() {
    return current;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    Map.Entry<Long, String> last = versions(warehouse.list(folder)).lastEntry();
    if (last == null && current != null) {
      throw new NoSuchTableException("%s is gone", folder);
    } else if (last != null && last.getKey() != version) {
      current = TableMetadataParser.read(warehouse, metadataFileLocation(last.getValue()));
      version = last.getKey();
    }
    return current;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // as Iceberg's contract has it
  public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    long next = version + 1;
    String draft = metadataFileLocation(".strait-" + next + "-" + UUID.randomUUID());
    String hint = write(draft + ".hint", Long.toString(next));
    write(draft, TableMetadataParser.toJson(metadata));
    List<String> names = warehouse.list(folder);
    NavigableMap<Long, String> versions = versions(names);
    if (base != current
        || (versions.isEmpty() ? 0 : versions.lastKey()) != version
        || !warehouse.moveUnlessTaken(draft, metadataFileLocation("v" + next + ".metadata.json"))) {
      warehouse.deleteFile(draft);
      warehouse.deleteFile(hint);
      throw new CommitFailedException("another writer has changed %s", folder);
    }
    for (String name : names) {
      Matcher other = DRAFT.matcher(name);
      if (other.matches() && Long.parseLong(other.group(1)) < next) {
        warehouse.deleteFile(metadataFileLocation(name));
      }
    }
    warehouse.moveIfThere(hint, metadataFileLocation("version-hint.text"));
    int kept =
        metadata.propertyAsInt(
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT);
    if (metadata.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)) {
      versions
          .headMap(next - Math.max(1, kept))
          .values()
          .forEach(name -> warehouse.deleteFile(metadataFileLocation(name)));
    }
  }

  @Override
  public FileIO io() {
    return warehouse;
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder + "/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(requireNonNull(current).location(), current.properties());
  }

  private String write(String location, String text) {
    try (OutputStream out = warehouse.newOutputFile(location).create()) {
      out.write(text.getBytes(UTF_8));
      return location;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static NavigableMap<Long, String> versions(List<String> names) {
    NavigableMap<Long, String> versions = new TreeMap<>();
    names.stream()
        .map(VERSION::matcher)
        .filter(Matcher::matches)
        .forEach(name -> versions.put(Long.valueOf(name.group(1)), name.group()));
    return versions;
  }
}
