package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.table.Rule;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a PostgreSQL source's schema as objects of a PostgreSQL target, from one reading of both
 * catalogs.
 */
public final class WholeSchema {
  /** Their statement also changes one that is there. */
  private static final String[] REPLACEABLE = {"function", "procedure", "aggregate", "default"};

  /** Their changes are settings, or are followed as they happen. */
  private static final Pattern KEPT_AS_IT_IS =
      Pattern.compile("(?s)CREATE (SCHEMA|EXTENSION|DOMAIN|(UNLOGGED )?TABLE|TYPE .* AS ENUM) .*");

  private final Move move;
  private final WholeCatalog source;
  private final WholeCatalog target;
  private final Roles roles;
  private final List<Rule.Withheld> withheld;
  private final MovedObjects moved;
  private final Map<TableName, TableCopy> copies;
  private final Map<String, CatalogObject> bySubject = new HashMap<>();
  private final Map<String, CatalogObject> byShape = new HashMap<>();
  private final Map<String, String> renames = new HashMap<>();
  private final Set<String> wantedSubjects = new HashSet<>();

  private WholeSchema(Connection to, Move move) throws SQLException {
    this.move = move;
    Options options =
        new Options(
            true,
            move.source().ask(new SourceServer()),
            to.getMetaData().getDatabaseMajorVersion());
    SourceSchema.Found found = move.source().ask(new SourceSchema(options));
    source = found.catalog();
    withheld = found.withheld();
    target = Catalog.read(to, options, WholeCatalog::new);
    roles = new Roles(found.login(), to, options);
    copies = move.wholeCopies();
    moved =
        new MovedObjects(
            source,
            Stream.concat(copies.keySet().stream(), move.uncaptured().keySet().stream())
                .collect(toSet()));
    for (CatalogObject object : target.objects()) {
      bySubject.put(object.subject(), object);
      Optional.ofNullable(object.shape()).ifPresent(shape -> byShape.put(shape, object));
    }
    findRenames(to, options);
  }

  public static List<SchemaObject> read(Connection target, Move move) throws SQLException {
    return new WholeSchema(target, move).objects();
  }

  /**
   * Views go where their schema's tables go, and a table's parts go with it. Types, routines and
   * free sequences keep their names.
   */
  private void findRenames(Connection to, Options options) throws SQLException {
    for (CatalogObject object : source.objects()) {
      CatalogObject.Holder holder = object.holder();
      TableName table = holder == null ? null : placeOf(holder.name());
      String schema =
          table != null
              ? table.schema()
              : move.schemaFor(requireNonNullElse(object.schema(), "")).orElse(object.schema());
      boolean isRenamed =
          object.isTable() && table != null && !table.equals(requireNonNull(holder).name());
      boolean follows =
          object.is("table", "view", "materialized view", "index")
              || (object.is("sequence") && table != null);
      if (follows && schema != null && (isRenamed || !schema.equals(object.schema()))) {
        String name =
            Catalog.read(
                to,
                options,
                open ->
                    Sql.text(
                        open,
                        "SELECT quote_ident(?) || '.' || coalesce(quote_ident(?), ?)",
                        schema,
                        isRenamed ? requireNonNull(table).name() : null,
                        object.bareName()));
        renames.put(object.name(), name);
      }
    }
    // The parts of a renamed table keep the names that its first copy gave them.
    for (CatalogObject object : List.copyOf(source.objects())) {
      if (object.is("sequence", "index") && isOfRenamedTable(object)) {
        Optional.ofNullable(object.renamed(renames).shape())
            .map(byShape::get)
            .ifPresent(there -> renames.put(object.name(), there.name()));
      }
    }
  }

  private List<SchemaObject> objects() {
    List<CatalogObject> wanted = moved.inOrder();
    wanted.forEach(each -> wantedSubjects.add(each.renamed(renames).subject()));
    ObjectSettings settings = new ObjectSettings(roles);
    List<SchemaObject> objects = new ArrayList<>();
    List<SchemaObject> last = new ArrayList<>();
    for (CatalogObject original : wanted) {
      CatalogObject object = original.renamed(renames);
      TableCopy copy = object.holder() == null ? null : copies.get(object.holder().name());
      if (copy != null && fillsOtherValues(original, copy)) {
        continue;
      }
      CatalogObject there = counterpart(object);
      objects.add(limited(of(object, there), original, copy));
      for (SchemaObject setting :
          settings.of(
              object,
              there,
              column -> copy == null || copy.exact() || copy.unchanged().contains(column))) {
        // A materialized view's rows depend on all else.
        (setting.kind().equals("content") ? last : objects)
            .add(
                setting.with(
                    Trait.OPTIONAL,
                    copy != null
                        && !copy.exact()
                        && !setting.kind().matches("owner|grant|.*row security")));
      }
    }
    wanted.stream()
        .flatMap(each -> usageOfItsPlace(each, settings))
        .distinct()
        .forEach(objects::add);
    objects.addAll(last);
    source.general().stream()
        .filter(each -> moved.takes(each.schema()))
        .map(this::general)
        .forEach(objects::add);
    objects.addAll(SchemaObject.standingFor(withheld));
    objects.addAll(0, roles.missing());
    return objects;
  }

  /**
   * Where a schema's tables go into another, their owners and grantees must be able to enter that.
   */
  private Stream<SchemaObject> usageOfItsPlace(CatalogObject object, ObjectSettings settings) {
    String schema = requireNonNullElse(object.schema(), "");
    return move
        .schemaFor(schema)
        .filter(place -> object.is("schema") && !place.equals(schema))
        .stream()
        .flatMap(
            place ->
                target.objects().stream()
                    .filter(each -> each.is("schema") && place.equals(each.schema())))
        .flatMap(there -> settings.usage(object, there).stream());
  }

  /**
   * A default or a sequence says nothing of a column whose values are changed on the way, and one
   * table's sequence cannot number the rows of several.
   */
  private boolean fillsOtherValues(CatalogObject object, TableCopy copy) {
    if (object.is("sequence")) {
      return !copy.own() || !copy.unchanged().contains(object.column());
    }
    return object.is("default")
        && (!copy.unchanged().contains(object.column())
            || (!copy.own()
                && source.needsOf(object).stream()
                    .anyMatch(need -> need.is("sequence") && need.holder() != null)));
  }

  private @Nullable CatalogObject counterpart(CatalogObject object) {
    CatalogObject named = bySubject.get(object.subject());
    CatalogObject alike = object.shape() == null ? null : byShape.get(object.shape());
    // An index of this name may be another table's.
    boolean isElsewhere =
        named != null
            && object.holder() != null
            && named.holder() != null
            && !named
                .holder()
                .name()
                .equals(placeOf(object.holder().name(), named.holder().name()));
    return named != null && !isElsewhere
        ? named
        : alike == null || wantedSubjects.contains(alike.subject()) ? null : alike;
  }

  private SchemaObject of(CatalogObject object, @Nullable CatalogObject there) {
    String creation = requireNonNullElse(object.creation(), "");
    Function<Presence, SchemaObject> as =
        presence -> SchemaObject.of(object.kind(), object.name(), creation, presence);
    if (there == null) {
      SchemaObject missing =
          as.apply(Presence.MISSING)
              .madeBy(
                  List.of(PrintedSql.reparsable(creation)),
                  object.is("table", "schema", "extension")
                      ? List.of()
                      : List.of(object.removal()));
      return creation.isEmpty()
          ? missing.blockedBy("Strait does not copy that kind of object. Create it on the target.")
          : missing;
    } else if (!there.name().equals(object.name())) {
      return isOfRenamedTable(object)
          ? as.apply(Presence.SAME)
          : as.apply(Presence.MISSING).madeBy(List.of(there.renamingTo(object)), List.of());
    } else if (creation.isEmpty()
        || creation.equals(there.creation())
        || KEPT_AS_IT_IS.matcher(creation).matches()
        || (isOfRenamedTable(object)
            && object.shape() != null
            && object.shape().equals(there.shape()))) {
      return as.apply(Presence.SAME);
    }
    // The first copy has fitted a function to the replicat's sessions, which need it so to the end.
    return as.apply(Presence.DIFFERENT)
        .with(Trait.ACTS, object.is("function"))
        .madeBy(
            replacement(object, there, PrintedSql.reparsable(creation)),
            object.is(REPLACEABLE)
                ? Stream.ofNullable(there.creation()).toList()
                : List.of(object.removal()));
  }

  private List<String> replacement(CatalogObject object, CatalogObject there, String creation) {
    if (object.is("sequence")) {
      return List.of(
          creation.startsWith("CREATE")
              ? creation.replaceFirst("CREATE", "ALTER")
                  + (creation.endsWith(" CYCLE") ? "" : " NO CYCLE")
              : creation.replaceFirst(
                  "(?s) ADD (GENERATED .*?) AS IDENTITY .*( START WITH .*?)\\)$",
                  " SET $1; ALTER SEQUENCE " + Matcher.quoteReplacement(object.name()) + "$2"));
    }
    return object.is(REPLACEABLE) || (object.is("view") && target.isNeeded(there))
        ? List.of(creation)
        : List.of(there.removal(), creation);
  }

  /** Adds what it needs, when it can be made, and what the user's own choices leave out. */
  private SchemaObject limited(
      SchemaObject object, CatalogObject original, @Nullable TableCopy copy) {
    List<CatalogObject> needs = new ArrayList<>(source.needsOf(original));
    if (original.is("policy") && !original.isRestrictive()) {
      source.objects().stream()
          .filter(
              other -> other.isRestrictive() && Objects.equals(other.holder(), original.holder()))
          .forEach(needs::add);
    }
    // Rows are written under a bare search path, on which a function's body may not find its names.
    boolean callsFunction =
        original.is("index", "constraint", "domain constraint")
            && needs.stream().anyMatch(need -> need.is("function"));
    boolean changesRows =
        original.is("foreign key")
            && move.actionsRun()
            && object.definition().matches("(?s).* ON (UPDATE|DELETE) (CASCADE|SET).*");
    // Unlogged tables get their rows at the very end, in no order.
    boolean awaitsRows =
        original.is("foreign key")
            && move.uncaptured().containsKey(requireNonNull(original.holder()).name());
    SchemaObject limited =
        object
            .needing(needs.stream().map(need -> need.renamed(renames).subject()).toList())
            .with(Trait.ACTS, original.acts() || callsFunction || changesRows || awaitsRows)
            .with(
                Trait.OPTIONAL, copy != null && !copy.exact() && !original.is("policy", "trigger"));
    return withObstacle(limited, original, copy, needs);
  }

  private SchemaObject withObstacle(
      SchemaObject limited,
      CatalogObject original,
      @Nullable TableCopy copy,
      List<CatalogObject> needs) {
    Optional<TableName> staying = moved.stayingTableOf(original);
    if (original.is("foreign key")) {
      return needs.stream()
          .filter(CatalogObject::isTable)
          .map(table -> requireNonNull(table.holder()).name())
          .filter(
              table ->
                  !move.uncaptured().containsKey(table)
                      && !(copies.containsKey(table) && requireNonNull(copies.get(table)).exact()))
          .findFirst()
          .map(
              table ->
                  limited
                      .with(Trait.OPTIONAL, true)
                      .blockedBy("The target has no exact copy of " + table + "."))
          .orElse(limited);
    } else if (staying.isPresent()
        && target.objects().stream()
            .noneMatch(
                each ->
                    each.isTable() && requireNonNull(each.holder()).name().equals(staying.get()))) {
      return limited
          .with(Trait.OPTIONAL, copy == null)
          .blockedBy("It needs " + staying.get() + ", which is not replicated.");
    } else if (copy != null && !copy.own() && original.is("constraint", "index")) {
      return limited
          .with(Trait.OPTIONAL, true)
          .blockedBy("Other rows than the source's go into that table.");
    } else if (original.is("function", "procedure") && !renames.isEmpty()) {
      return renamedInBody(original)
          .map(
              name ->
                  limited.presence() == Presence.MISSING
                      ? limited.blockedBy(
                          "Its text names "
                              + name
                              + ", which has another name on the target. Create it there by hand.")
                      : SchemaObject.of(
                          limited.kind(), limited.name(), limited.definition(), Presence.SAME))
          .orElse(limited);
    }
    return limited;
  }

  private Optional<String> renamedInBody(CatalogObject routine) {
    Set<String> mentioned =
        Mention.in(requireNonNull(routine.creation()).replace('$', ' ')).stream()
            .map(Mention::name)
            .collect(toSet());
    return source.objects().stream()
        .filter(each -> each.isTable() && renames.containsKey(each.name()))
        .filter(table -> mentioned.contains(requireNonNull(table.holder()).name().name()))
        .map(CatalogObject::name)
        .findFirst();
  }

  /** These are made last, since default privileges would apply to the objects that follow. */
  private SchemaObject general(WholeCatalog.General wanted) {
    return SchemaObject.of(
            wanted.kind(),
            wanted.name(),
            wanted.statement(),
            target.general().contains(wanted) ? Presence.SAME : Presence.MISSING)
        .madeBy(List.of(wanted.statement()), List.of(wanted.removal()))
        .with(Trait.ACTS, true);
  }

  private boolean isOfRenamedTable(CatalogObject object) {
    CatalogObject.Holder holder = object.holder();
    return holder != null
        && !holder.name().name().equals(placeOf(holder.name(), holder.name()).name());
  }

  private TableName placeOf(TableName table, TableName otherwise) {
    return requireNonNullElse(placeOf(table), otherwise);
  }

  private @Nullable TableName placeOf(TableName table) {
    TableCopy copy = copies.get(table);
    return copy != null ? copy.target() : move.uncaptured().get(table);
  }
}
