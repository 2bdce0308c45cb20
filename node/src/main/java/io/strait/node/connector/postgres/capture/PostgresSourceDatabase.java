package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.preflight.SourceChecks;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL source. A capture is a publication and a slot, both under the capture's name. */
public final class PostgresSourceDatabase implements SourceDatabase {
  private final Access access;
  private final Session session;
  private final SourceCatalog catalog;

  /** The number of the publication that each capture is being read through. */
  private final Map<String, Long> publicationsRead = new ConcurrentHashMap<>();

  private final Journal journal;
  private final Map<String, CatalogPoll> polls = new ConcurrentHashMap<>();
  private volatile boolean readsCatalog;

  public PostgresSourceDatabase(Access access, Journal journal) {
    this.journal = journal;
    this.access = access;
    session = Session.open(access);
    catalog = new SourceCatalog(session);
  }

  @Override
  public String describe() {
    return session.product();
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    return session.call(open -> PostgresCatalog.sources(open, tables));
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    return session.call(open -> PostgresRules.of(open, tables));
  }

  @Override
  public String instance() {
    return catalog.instance();
  }

  @Override
  public List<SourceView.Candidate> tables(Selection selection) {
    return selected(selection).stream()
        .map(table -> new SourceView.Candidate(table.lineage(), table.logged()))
        .toList();
  }

  @Override
  public List<List<TableName>> lineages(Selection selection) {
    String childless =
        """
        select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind = 'p' and not exists (select from pg_partition_tree(c.oid) where isleaf)""";
    List<List<TableName>> empty =
        session.call(
            open ->
                Sql.list(
                    open,
                    childless,
                    row -> List.of(new TableName(row.getString(1), row.getString(2)))));
    return Stream.concat(
            selected(selection).stream().map(SourceCatalog.Table::lineage),
            empty.stream().filter(selection::selects))
        .toList();
  }

  @Override
  public List<Finding> check(List<TableName> tables, boolean needsNewCapture) {
    // A load has a slot of its own for a moment.
    List<Finding> findings =
        new ArrayList<>(
            session.call(open -> SourceChecks.run(open, tables, needsNewCapture ? 2 : 1)));
    Set<TableName> named = Set.copyOf(tables);
    catalog.tables("").stream()
        .filter(table -> named.contains(table.name()))
        .flatMap(table -> Uncapturable.byKind(table).stream())
        .forEach(why -> findings.add(new Finding(why.reason(), why.remedy() + ".", true)));
    return findings;
  }

  @Override
  public List<TableName> withWholeRows(Selection selection) {
    return selected(selection).stream()
        .filter(SourceCatalog.Table::logsWholeRows)
        .map(SourceCatalog.Table::name)
        .toList();
  }

  @Override
  public List<TableName> logWholeRows(Selection selection) {
    List<SourceCatalog.Table> tables = selected(selection);
    List<SourceCatalog.Table> lacking =
        tables.stream().filter(table -> !table.logsWholeRows()).toList();
    for (SourceCatalog.Table table : lacking) {
      if (table.hasVirtualColumn()) {
        throw Uncapturable.withWholeRows(table);
      }
    }
    lacking.forEach(new PoliteDdl(session, PoliteDdl.PATIENCE)::logWholeRows);
    return tables.stream().map(SourceCatalog.Table::name).toList();
  }

  // A slot older than its publication can fail for ever, so it is made last.
  @Override
  public Position register(String capture, @Nullable Selection selection, Consumer<String> notes) {
    LogHistory.Server server;
    try (Session replication = Session.openForReplication(access)) {
      server = LogHistory.Server.of(replication);
    }
    unregister(capture);
    Publication publication = publication(capture, PoliteDdl.PATIENCE);
    publication.create(selection, notes);
    long start = new Slot(session, capture).create();
    return new LogHistory(server.systemId(), server.timeline(), 0, 0, publication.id()).at(start);
  }

  @Override
  public void unregister(String capture) {
    new Slot(session, capture).drop();
    publication(capture, PoliteDdl.PATIENCE).drop();
    new CatalogHistory(journal, capture).forget();
  }

  @Override
  public boolean align(String capture, Selection selection, Consumer<String> notes) {
    // The stream's thread uses this session too, and must stay out of these transactions.
    synchronized (catalog) {
      Publication publication = publication(capture, Duration.ZERO);
      boolean complete = publication.align(selection, notes);
      Optional.ofNullable(publicationsRead.get(capture)).ifPresent(publication::checkIs);
      return complete;
    }
  }

  @Override
  public void fence() {
    if (session.call(open -> Sql.holds(open, "select pg_is_in_recovery()"))) {
      throw new Fault(
          Code.DATABASE_UNAVAILABLE,
          access.endpoint() + " is a standby; capture goes on once it is promoted.",
          "");
    }
    session.endSessionsThrough(access.owner().epoch());
  }

  @Override
  public Source read(String capture, Position resume) {
    UntoldChanges untold =
        new DdlWatch(session, capture).isInstalled()
            ? null
            : new UntoldChanges(session, new CatalogHistory(journal, capture), capture, resume);
    readsCatalog = untold != null;
    PostgresSource source =
        new PostgresSource(
            access,
            session,
            new StreamCatalog(session, catalog, untold, capture, resume),
            publication(capture, Duration.ZERO),
            capture,
            resume);
    publicationsRead.put(capture, source.publicationId());
    return source;
  }

  @Override
  public List<TableDefinition> captured(String capture) {
    return catalog.define(catalog.published(capture));
  }

  @Override
  public Snapshot snapshot(String capture, Set<Long> sourceIds) {
    session.endSessionsThrough(access.owner().epoch() - 1);
    // A change that was told only after the snapshot would cost its table another load.
    Optional.ofNullable(session.call(open -> PublicationComment.read(open, capture)).selection())
        .ifPresent(publication(capture, Duration.ZERO)::describeChanges);
    return new PostgresSnapshot(
        access,
        true,
        seen -> seen.published(capture).stream().filter(t -> sourceIds.contains(t.id())).toList());
  }

  @Override
  public Snapshot snapshot(Selection selection) {
    String canDecode =
        """
   select current_setting('wal_level') = 'logical' and not pg_is_in_recovery()
      and (rolsuper or rolreplication or pg_has_role(to_regrole('rds_replication'), 'usage'))
      and (select count(*) from pg_replication_slots) < current_setting('max_replication_slots')::int
   from pg_roles where rolname = session_user""";
    return snapshot(selection, session.call(open -> Sql.holds(open, canDecode)));
  }

  private Snapshot snapshot(Selection selection, boolean tied) {
    selected(selection)
        .forEach(
            table ->
                Uncapturable.hypertable(table)
                    .ifPresent(
                        why -> {
                          throw why.fault();
                        }));
    return new PostgresSnapshot(
        access, tied, seen -> seen.tables("").stream().filter(t -> t.isIn(selection)).toList());
  }

  @Override
  public Snapshot view(Selection selection) {
    return snapshot(selection, false);
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    return catalog.define(selected(selection));
  }

  @Override
  public List<Entry.Ddl> describe(Selection selection) {
    Set<Long> ids =
        selected(selection).stream()
            .filter(table -> table.logged() || selection.namesExactly(table.name()))
            .map(SourceCatalog.Table::id)
            .collect(Collectors.toCollection(HashSet::new));
    String childless =
        "select c.oid::int8, nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where relkind = 'p'";
    session
        .call(
            open ->
                Sql.list(
                    open,
                    childless,
                    row ->
                        Map.entry(
                            row.getLong(1), new TableName(row.getString(2), row.getString(3)))))
        .stream()
        .filter(parent -> selection.namesExactly(parent.getValue()))
        .forEach(parent -> ids.add(parent.getKey()));
    return session.call(open -> CatalogReading.of(open, ids, "")).descriptions(instance());
  }

  @Override
  public Duration alignsEvery() {
    return readsCatalog ? Duration.ofSeconds(1) : SourceDatabase.super.alignsEvery();
  }

  @Override
  public String engine() {
    return PostgresTypes.ENGINE;
  }

  @Override
  public long barrier(String capture) {
    return session.call(open -> Publication.emit(open, capture, Publication.BARRIER));
  }

  @Override
  public Optional<SequenceReader> openSequences(String capture) {
    return Optional.of(new PostgresSequences(access));
  }

  @Override
  public long retainedBytes(String capture) {
    return new Slot(session, capture).state().map(Slot.State::retainedBytes).orElse(0L);
  }

  @Override
  public Optional<String> tagWarning() {
    String query =
        "select string_agg(oid::regprocedure::text, ', ' order by oid) from pg_proc"
            + " where proname = 'pg_logical_emit_message'"
            + " having bool_or(has_function_privilege('public', oid, 'execute'))";
    // The grant comes first: a replicat that may not tag would have its changes sent back.
    String warning =
        "Any login can tag a transaction, and this extract would then leave it out. To prevent that,"
            + " GRANT EXECUTE ON FUNCTION %1$s to the logins of every extract and replicat of this"
            + " database and to any other that sends logical messages, and only then REVOKE EXECUTE"
            + " ON FUNCTION %1$s FROM PUBLIC.";
    return session.call(open -> Sql.first(open, query, row -> warning.formatted(row.getString(1))));
  }

  private Publication publication(String capture, Duration patience) {
    return new Publication(
        session,
        catalog,
        polls.computeIfAbsent(
            capture, name -> new CatalogPoll(name, new CatalogHistory(journal, name))),
        capture,
        patience);
  }

  private List<SourceCatalog.Table> selected(Selection selection) {
    return catalog.tables("").stream().filter(table -> table.isIn(selection)).toList();
  }

  @Override
  public void close() {
    session.close();
  }

  Session session() {
    return session;
  }
}
