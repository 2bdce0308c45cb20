package io.strait.node.connector.jdbc.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.Conversions;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The source's {@link Rule}s as objects of a target of any engine. Texts of two engines cannot be
 * compared, so a rule counts as there if the target has one of its kind in its place.
 */
public final class TranslatedSchema {
  private static final String BY_HAND = "Write it by hand on the target, under the same name.";

  private final Move move;
  private final SqlIdiom idiom;
  private final RuleDialect dialect;
  private final Map<TableName, TableCopy> copies;
  private final List<Rule> rules;
  private final TargetRules present;
  private final TargetNaming names;
  private final SqlTranslator translator;
  private final List<SchemaObject> objects = new ArrayList<>();
  private final Map<TableName, Integer> formulasByTable = new HashMap<>();

  public TranslatedSchema(Move move, RuleDialect dialect) {
    this.move = move;
    idiom = Connectors.idiomOf(move.source().engine());
    this.dialect = dialect;
    copies = move.wholeCopies();
    rules = move.source().rules(copies.keySet());
    present =
        new TargetRules(
            move.target().rules(copies.values().stream().map(TableCopy::target).collect(toSet())));
    names =
        new TargetNaming(
            move,
            idiom,
            dialect,
            rules.stream().filter(Rule.View.class::isInstance).map(Rule::table).toList());
    translator = new SqlTranslator(idiom, dialect.rendering());
  }

  /** Types are changed before anything is built on them. */
  public List<SchemaObject> objects() {
    each(Rule.CaseBlind.class, this::caseBlind);
    each(Rule.Default.class, this::setDefault);
    each(Rule.Formula.class, this::formula);
    each(Rule.OnUpdate.class, this::onUpdate);
    each(Rule.Unique.class, this::unique);
    each(Rule.Check.class, this::check);
    each(Rule.Comment.class, this::comment);
    each(Rule.Program.class, this::program);
    each(Rule.View.class, this::view);
    each(
        Rule.Unseen.class,
        unseen ->
            objects.add(
                SchemaObject.of(
                        unseen.objects(),
                        "of " + TableName.readable(unseen.table().schema()),
                        "",
                        Presence.MISSING)
                    .blockedBy(
                        "The source's login may not see if there are any. " + unseen.remedy())));
    objects.addAll(
        SchemaObject.standingFor(
            rules.stream()
                .filter(Rule.Withheld.class::isInstance)
                .map(Rule.Withheld.class::cast)
                .toList()));
    return objects;
  }

  private <R extends Rule> void each(Class<R> kind, Consumer<R> action) {
    rules.stream().filter(kind::isInstance).map(kind::cast).forEach(action);
  }

  /** A table with types of the user's own is the application's own, which knows what it needs. */
  private void caseBlind(Rule.CaseBlind rule) {
    if (isOwn(rule)) {
      column(rule, rule.column())
          .ifPresent(
              column -> {
                boolean isThere =
                    present.has(
                        Rule.CaseBlind.class,
                        targetOf(rule),
                        there -> there.column().equals(column.name()));
                if (isThere
                    || names.sourceColumns(rule.table()).stream()
                        .allMatch(each -> hasUsualType(rule, each.name()))) {
                  Column source = names.atSource(rule.table(), rule.column()).orElse(column);
                  add(
                      "case-blind column",
                      nameOf(rule, rule.column()),
                      source.typeName(),
                      isThere,
                      () -> dialect.caseBlind(targetOf(rule), column, source));
                }
              });
    }
  }

  private void setDefault(Rule.Default rule) {
    Column column = column(rule, rule.column()).orElse(null);
    DataType.Kind kind =
        names
            .atSource(rule.table(), rule.column())
            .map(each -> each.type().kind())
            .orElse(DataType.Kind.OTHER);
    boolean constant = rule.kind() == Alteration.SetDefault.Kind.CONSTANT;
    String text = constant ? Conversions.apply(move.conversions(), kind, rule.text()) : rule.text();
    if (column != null && text != null) {
      TableName table = targetOf(rule);
      boolean isThere =
          present.has(Rule.Default.class, table, there -> there.column().equals(column.name()));
      add(
          "default",
          nameOf(rule, rule.column()),
          text,
          isThere,
          () ->
              Optional.of(
                  dialect.setDefault(
                      table,
                      column,
                      constant
                          ? dialect.literal(table, column, kind, text)
                          : rule.kind() == Alteration.SetDefault.Kind.NOW
                              ? dialect.now(table, column)
                              : translated(rule, text, translator::expression))));
    }
  }

  private void formula(Rule.Formula rule) {
    String name = rule.column().name();
    Column column = names.onTarget(rule.table(), name).orElse(null);
    TableName table = targetOf(rule);
    boolean isThere =
        present.has(
            Rule.Formula.class, table, there -> SubstituteNames.match(there.column().name(), name));
    int turn = formulasByTable.merge(rule.table(), 1, Integer::sum) - 1;
    add(
        "formula",
        nameOf(rule, name),
        rule.expression(),
        isThere,
        table,
        () ->
            dialect.formula(
                table,
                column,
                rule,
                turn,
                move.source().engine(),
                translated(rule, rule.expression(), translator::expression)),
        namesChangedColumn(rule, rule.expression()));
  }

  private void onUpdate(Rule.OnUpdate rule) {
    column(rule, rule.column())
        .ifPresent(
            column ->
                add(
                    "ON UPDATE rule",
                    nameOf(rule, rule.column()),
                    "",
                    present.has(
                        Rule.OnUpdate.class,
                        targetOf(rule),
                        there -> there.column().equals(column.name())),
                    targetOf(rule),
                    () ->
                        redefinition(rule, rule.column(), rule.definition())
                            .or(() -> dialect.onUpdate(targetOf(rule), column)),
                    false));
  }

  private void unique(Rule.Unique rule) {
    List<RuleDialect.KeyPart> parts =
        rule.parts().stream()
            .flatMap(
                part ->
                    column(rule, part.column()).stream()
                        .map(
                            column ->
                                new RuleDialect.KeyPart(
                                    column,
                                    part.prefix(),
                                    names
                                        .atSource(rule.table(), part.column())
                                        .filter(SourceTraits::isCaseBlind)
                                        .isPresent())))
            .toList();
    if (isOwn(rule) && parts.size() == rule.parts().size()) {
      TableName table = targetOf(rule);
      String name = ownName(table, rule.name(), "_key");
      List<Table.Index.Part> wanted =
          parts.stream()
              .map(part -> new Table.Index.Part(part.column().name(), part.prefix()))
              .toList();
      boolean isThere =
          present.hasProgram(table, "index", name)
              || present.has(
                  Rule.Unique.class,
                  table,
                  there ->
                      there.name().equalsIgnoreCase(name)
                          || Set.copyOf(there.parts()).equals(Set.copyOf(wanted)));
      add(
          "unique key",
          partOf(rule, rule.name()),
          rule.parts().toString(),
          isThere,
          () -> dialect.unique(table, name, parts));
    }
  }

  private void check(Rule.Check rule) {
    String typed = rule.ofType();
    if (isOwn(rule) && (typed == null || (!move.keepsEngine() && hasUsualType(rule, typed)))) {
      TableName table = targetOf(rule);
      String name = ownName(table, rule.name(), "_check");
      boolean isThere =
          present.has(
              Rule.Check.class,
              table,
              there ->
                  there.name().equalsIgnoreCase(name)
                      || there.name().equalsIgnoreCase(rule.name()));
      add(
          "check",
          partOf(rule, rule.name()),
          rule.condition(),
          isThere,
          table,
          () ->
              Optional.of(
                  dialect.check(
                      table, name, translated(rule, rule.condition(), translator::condition))),
          namesChangedColumn(rule, rule.condition()));
    }
  }

  private void comment(Rule.Comment rule) {
    String of = rule.column();
    Column column = of == null ? null : column(rule, of).orElse(null);
    if (of == null || column != null) {
      TableName table = targetOf(rule);
      boolean isThere =
          present.has(
              Rule.Comment.class,
              table,
              there -> Objects.equals(there.column(), column == null ? null : column.name()));
      add(
          "comment",
          of == null ? rule.table().toString() : nameOf(rule, of),
          rule.text(),
          isThere,
          table,
          () ->
              Optional.ofNullable(of)
                  .flatMap(name -> redefinition(rule, name, rule.definition()))
                  .or(() -> dialect.comment(table, column, rule.text())),
          true);
    }
  }

  private void program(Rule.Program rule) {
    boolean ofTable = copies.containsKey(rule.table());
    TableName place = ofTable ? targetOf(rule) : names.beside(rule.table());
    SchemaObject object =
        SchemaObject.of(
                rule.kind(),
                ofTable ? partOf(rule, rule.name()) : rule.table().toString(),
                rule.creation().toString(),
                present.hasProgram(place, rule.kind(), rule.name())
                    ? Presence.PRESENT
                    : Presence.MISSING)
            .with(Trait.OPTIONAL, rule.isDispensable());
    // A replicat that cannot keep a trigger quiet needs it disabled until the end.
    Optional<Rule.Program> disabled =
        present
            .program(place, Rule.Program.DISABLED_TRIGGER, rule.name())
            .filter(any -> rule.kind().equals("trigger"));
    if (disabled.isPresent()) {
      objects.add(
          object
              .madeBy(disabled.get().creation(), disabled.get().removal())
              .with(Trait.ACTS, true));
      return;
    }
    objects.add(
        move.keepsEngine() && !rule.creation().isEmpty()
            ? replacing(
                    object,
                    new RuleDialect.Spelling(
                        inSchema(place, rule.creation()), inSchema(place, rule.removal())))
                .with(Trait.ACTS, rule.acts())
            : object.blockedBy("Strait does not translate that. " + BY_HAND));
  }

  private void view(Rule.View rule) {
    TableName name = names.beside(rule.table());
    add(
        "view",
        rule.table().toString(),
        rule.query(),
        present.has(Rule.View.class, name, any -> true),
        () -> {
          if (move.keepsEngine() && !rule.creation().isEmpty()) {
            return Optional.of(
                new RuleDialect.Spelling(
                    inSchema(name, rule.creation()), dialect.view(name, "").removal()));
          }
          return Optional.of(
              dialect.view(
                  name,
                  move.keepsEngine()
                      ? names.requalified(rule.query())
                      : translator.query(rule.query(), names)));
        });
  }

  private void add(
      String kind,
      String name,
      String definition,
      boolean isThere,
      Supplier<Optional<RuleDialect.Spelling>> speller) {
    objects.add(
        spelt(
            SchemaObject.of(kind, name, definition, isThere ? Presence.PRESENT : Presence.MISSING),
            speller,
            this::replacing));
  }

  /**
   * For a rule that the target may keep with a trigger. What the trigger calls can be made and
   * tried ahead of it.
   */
  private void add(
      String kind,
      String name,
      String definition,
      boolean isThere,
      TableName table,
      Supplier<Optional<RuleDialect.Spelling>> speller,
      boolean optional) {
    List<SchemaObject> triggers = new ArrayList<>();
    SchemaObject rule =
        SchemaObject.of(kind, name, definition, isThere ? Presence.PRESENT : Presence.MISSING)
            .with(Trait.OPTIONAL, optional);
    objects.add(
        spelt(
            rule,
            speller,
            (object, spelling) -> {
              RuleDialect.Trigger trigger = spelling.trigger();
              if (trigger == null || isThere) {
                return replacing(object, spelling);
              }
              Function<String, Presence> presence =
                  of ->
                      present.hasProgram(table, of, trigger.name())
                          ? Presence.PRESENT
                          : Presence.MISSING;
              triggers.add(
                  SchemaObject.of(
                          "trigger", "for the " + object.subject(), "", presence.apply("trigger"))
                      .madeBy(List.of(trigger.creation()), List.of(trigger.removal()))
                      .needing(List.of(object.subject()))
                      .with(Trait.ACTS, true)
                      .with(Trait.OPTIONAL, optional));
              return SchemaObject.of(kind, name, definition, presence.apply("function"))
                  .madeBy(spelling.creation(), spelling.removal())
                  .with(Trait.OPTIONAL, optional);
            }));
    objects.addAll(triggers);
  }

  private static SchemaObject spelt(
      SchemaObject object,
      Supplier<Optional<RuleDialect.Spelling>> speller,
      BiFunction<SchemaObject, RuleDialect.Spelling, SchemaObject> maker) {
    try {
      return speller
          .get()
          .map(spelling -> maker.apply(object, spelling))
          .orElseGet(
              () ->
                  object.blockedBy(
                      "Strait has no way to say that to this target. Add it there by hand."));
    } catch (SqlTranslator.Untranslatable refusal) {
      return object.blockedBy(
          "It has no translation, since " + refusal.getMessage() + ". " + BY_HAND);
    }
  }

  private SchemaObject replacing(SchemaObject object, RuleDialect.Spelling spelling) {
    Stream<String> earlier =
        object.presence() == Presence.MISSING || object.kind().equals("default")
            ? Stream.empty()
            : spelling.removal().stream();
    return object.madeBy(
        Stream.concat(earlier, spelling.creation().stream()).toList(), spelling.removal());
  }

  private Optional<RuleDialect.Spelling> redefinition(Rule rule, String column, String definition) {
    boolean sameType =
        names
            .atSource(rule.table(), column)
            .map(Column::typeName)
            .equals(names.onTarget(rule.table(), column).map(Column::typeName));
    return move.keepsEngine() && sameType && !definition.isEmpty()
        ? dialect.redefine(targetOf(rule), definition)
        : Optional.empty();
  }

  private String translated(
      Rule rule, String sql, BiFunction<String, SqlTranslator.Names, String> translation) {
    return move.keepsEngine()
        ? "(" + names.requalified(sql) + ")"
        : translation.apply(sql, names.within(rule.table()));
  }

  private List<String> inSchema(TableName place, List<String> statements) {
    return Stream.concat(
            dialect.entering(place.schema()).stream(), statements.stream().map(names::requalified))
        .toList();
  }

  /** Some targets want a constraint's name to be unique in its schema. */
  private String ownName(TableName table, String name, String ending) {
    return names.fresh(
        name.toLowerCase(Locale.ROOT).contains(table.name().toLowerCase(Locale.ROOT) + "_")
            ? name
            : table.name() + "_" + name + ending);
  }

  /** The target's, if it gets the source's values as they are. */
  private Optional<Column> column(Rule rule, String name) {
    return names
        .onTarget(rule.table(), name)
        .filter(any -> copyOf(rule).unchanged().contains(name));
  }

  /** The user has then chosen values that the rule may not fit. */
  private boolean namesChangedColumn(Rule rule, String sql) {
    return SqlLexer.all(sql, idiom.flavor()).stream()
        .anyMatch(
            token ->
                token.isName()
                    && names.atSource(rule.table(), token.bare()).isPresent()
                    && !copyOf(rule).unchanged().contains(token.bare()));
  }

  private boolean hasUsualType(Rule rule, String name) {
    return names
        .atSource(rule.table(), name)
        .flatMap(
            source ->
                names
                    .onTarget(rule.table(), name)
                    .filter(column -> dialect.hasUsualType(column, source, move.source().engine())))
        .isPresent();
  }

  private boolean isOwn(Rule rule) {
    return copyOf(rule).own();
  }

  private TableName targetOf(Rule rule) {
    return copyOf(rule).target();
  }

  private TableCopy copyOf(Rule rule) {
    return requireNonNull(copies.get(rule.table()));
  }

  private static String nameOf(Rule rule, String column) {
    return rule.table() + "." + TableName.readable(column);
  }

  private static String partOf(Rule rule, String name) {
    return TableName.readable(name) + " of " + rule.table();
  }
}
