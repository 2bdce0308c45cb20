package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNull;

import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a table between two of its stamps. It is stored as JSON, in a {@link
 * PublicationComment}.
 *
 * @param before its lineage
 * @param models the table and its ancestors, for the columns of one that is gone
 */
record PolledChange(
    long id,
    List<TableName> before,
    List<TableName> after,
    List<Long> models,
    @Nullable String bound,
    List<Step> steps) {
  /** In the order in which the target takes them. */
  enum Step {
    DETACHED,
    DROPPED,
    RETURNED,
    ATTACHED,
    REWRITTEN
  }

  static PolledChange dropped(TableStamp was) {
    return of(was, was.lineage(), null, EnumSet.of(Step.DETACHED, Step.DROPPED));
  }

  /** Its changes were not logged for a while. */
  static PolledChange returned(TableStamp now) {
    Set<Step> steps = EnumSet.of(Step.RETURNED, Step.REWRITTEN);
    if (now.parent() != null) {
      steps.add(Step.ATTACHED);
    }
    return of(now, now.lineage(), now.bound(), steps);
  }

  static Optional<PolledChange> between(TableStamp was, TableStamp now) {
    Set<Step> steps = EnumSet.noneOf(Step.class);
    if (!now.hasPlaceOf(was) && was.parent() != null) {
      steps.add(Step.DETACHED);
    }
    // A table that is not captured yet is announced as it joins.
    boolean captured = now.isPartitioned() || (was.isPublished() && now.isPublished());
    if (!now.hasPlaceOf(was) && now.parent() != null && captured) {
      steps.add(Step.ATTACHED);
    }
    if (now.isPublished() && now.isRewrittenSince(was)) {
      steps.add(Step.REWRITTEN);
    }
    boolean moved = !was.ancestors().equals(now.ancestors());
    if (steps.isEmpty() && !(moved && captured)) {
      return Optional.empty();
    }
    // A rename is left to the table's next row, so the target may still know the old name.
    List<TableName> after =
        moved
            ? Stream.concat(was.lineage().stream().limit(1), now.lineage().stream().skip(1))
                .toList()
            : was.lineage();
    return Optional.of(of(was, after, now.bound(), steps));
  }

  private static PolledChange of(
      TableStamp was, List<TableName> after, @Nullable String bound, Set<Step> steps) {
    List<Long> models = Stream.concat(Stream.of(was.id()), was.ancestors().stream()).toList();
    return new PolledChange(was.id(), was.lineage(), after, models, bound, List.copyOf(steps));
  }

  /** Nothing if the table and all its ancestors have been dropped since. */
  Optional<Entry> entry(SourceCatalog catalog) {
    List<Alteration> alterations = new ArrayList<>();
    for (Step step : steps) {
      alterations.add(
          switch (step) {
            case DETACHED -> new Alteration.Detach(before.get(1));
            case DROPPED -> new Alteration.DropTable();
            case RETURNED -> new Alteration.CreateTable();
            case ATTACHED ->
                new Alteration.Attach(after.get(1), PrintedValues.asBound(requireNonNull(bound)));
            case REWRITTEN -> new Alteration.Rewritten();
          });
    }
    return catalog
        .defineLike(models, id, before)
        .map(
            was ->
                new Entry.Ddl(
                    was, was.named(after.get(0), after.subList(1, after.size())), alterations));
  }
}
