package io.strait.node.connector.files;

import io.strait.config.props.FileProps;
import io.strait.config.props.Template;
import io.strait.config.props.Template.Keyword;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.Templates;
import io.strait.persistence.change.Place;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Says which records share a file, and where below the root that file goes. */
final class FileNames {
  private static final Template TIME = Template.of("_${currentTimestamp}");

  private final FileProps props;
  private final Templates templates;
  private final Template name;
  private final boolean nameVaries;
  private final boolean dependsOnRecord;

  FileNames(FileProps props, String group) {
    this.props = props;
    templates = new Templates(group, props.format().opKeys());
    name = props.fileName();
    nameVaries =
        name.uses(Keyword.POSITION, Keyword.UUID)
            || name.parts().stream().anyMatch(FileNames::hasSeconds);
    dependsOnRecord =
        Stream.concat(Stream.of(props.folder(), name), props.partitions().values().stream())
            .anyMatch(
                t ->
                    t.uses(
                        Keyword.COLUMN_VALUE,
                        Keyword.TOKEN,
                        Keyword.OP_TYPE,
                        Keyword.OPERATION_TIMESTAMP));
  }

  private static boolean hasSeconds(Template.Part part) {
    return part instanceof Template.Call call
        && call.keyword() == Keyword.CURRENT_TIMESTAMP
        && call.argument(0, "s").contains("s");
  }

  /** If not, all records of a shape have the same {@link #group}. */
  boolean dependsOnRecord() {
    return dependsOnRecord;
  }

  /** The same for records that may share a file. */
  String group(Change change) {
    return templates.fill(folder(change.shape()), change, null, PathNames::append)
        + "/"
        + templates.fill(name, change, null, PathNames::append);
  }

  /** A name that would be the same for many files gets the time. */
  String path(Change first, Instant now) {
    String file = templates.fill(name, first, now, PathNames::append);
    if (!nameVaries) {
      file = PathNames.beforeEnding(file, templates.fill(TIME, first, now, PathNames::append));
    }
    return PathNames.clean(
        templates.fill(folder(first.shape()), first, now, PathNames::append) + "/" + file);
  }

  Template folder(Shape shape) {
    Template partition = props.partitions().get(shape.objectName().toLowerCase(Locale.ROOT));
    return partition == null
        ? props.folder()
        : props.folder().then(Template.literal("/")).then(partition);
  }

  /** For a template that depends on nothing but the table. */
  String fill(Template template, Shape shape) {
    var any =
        new Change(
            shape,
            Change.Kind.TRUNCATE,
            null,
            null,
            Map.of(),
            Place.ofLoad(0),
            0,
            Change.Part.WHOLE);
    return PathNames.clean(templates.fill(template, any, null, PathNames::append));
  }
}
