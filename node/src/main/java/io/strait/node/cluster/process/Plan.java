package io.strait.node.cluster.process;

import io.strait.config.names.Login;
import io.strait.config.params.MappingParams;
import io.strait.config.params.PlanParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Steering;
import io.strait.node.warehouse.plan.Agenda;
import io.strait.node.warehouse.plan.OtherProcesses;
import io.strait.node.warehouse.plan.Surroundings;
import io.strait.persistence.membership.Epochs;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Counts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a load plan: once for a RUN, or by its schedule after a START. */
public final class Plan extends ProcessActor {
  /** Stands for the request in an order that RUN gave, and that ends with its run. */
  private static final String ONCE = "run once";

  Plan(ProcessActor.Setup setup) {
    super(setup);
  }

  public static Group.Order once(Group plan, long number, int version) {
    return new Group.Order(
        number, true, version, plan.order().connection(), Steering.NONE, 0, false, ONCE);
  }

  public static boolean isOnce(Group.Order order) {
    return ONCE.equals(order.request());
  }

  /** The order of a START. Fails unless all that a scheduled run needs is there. */
  public static Group.Order start(Services services, Group plan, ParamStore.Stored file) {
    PlanParams params = checked(services, file);
    if (!params.schedules().isEmpty()) {
      MappingParams.values(params.name(), params.variables(), Map.of());
    }
    return plan.order().start(file.version(), null, Steering.NONE);
  }

  /** Fails unless all that the file names exists, and no plan would wait for itself. */
  public static PlanParams checked(Services services, ParamStore.Stored file) {
    return new PlanCheck(services).of(file);
  }

  static Endpoint endpoint(
      Logins logins, ParamStore.Stored file, PlanParams plan, @Nullable String alias) {
    Login login = alias == null ? plan.login() : new Login(alias, null, null, null, null, null);
    return logins.endpoint(logins.required(login, file.content().connection()), login);
  }

  @Override
  void work(Worker.Attempt attempt) throws InterruptedException {
    String name = attempt.group().name();
    Group.Order order = attempt.group().order();
    RunStore history = new RunStore(services.journal());
    Agenda.stopBefore(order.number(), history, name);
    Agenda agenda =
        new Agenda(
            history,
            attempt.owner(),
            order.number(),
            number -> version(attempt, number),
            attempt.run());
    attempt.run().gauge().enter(Phase.RUNNING);
    try {
      if (isOnce(order)) {
        agenda.finishOpenRuns();
      } else {
        agenda.follow(version(attempt, order.paramsVersion()));
      }
    } finally {
      // A hand-over to another node leaves the order as it is, and the run open.
      if (attempt.run().stopping()) {
        Thread.interrupted();
        Agenda.stopBefore(services.catalog().read().group(name).order().number(), history, name);
      }
    }
  }

  private Agenda.Version version(Worker.Attempt attempt, int number) {
    ParamStore.Stored file =
        services.params().version(attempt.group().name(), number).orElseThrow();
    PlanParams plan = services.files().parse(file, PlanParams.class);
    return new Agenda.Version(
        number,
        plan,
        new Surroundings() {
          @Override
          public SqlDatabase open(@Nullable String connection) {
            Endpoint endpoint = endpoint(services.logins(catalog()), file, plan, connection);
            return Connectors.of(endpoint)
                .openDatabase(new Access(endpoint, attempt.owner(), attempt.scope()));
          }

          @Override
          public Counts runMapping(String mapping, Map<String, String> variables, String id) {
            return new MappingRuns(services)
                .once(
                    catalog(),
                    mapping,
                    variables,
                    plan.name() + "/" + id,
                    attempt.owner(),
                    attempt.scope());
          }

          @Override
          public OtherProcesses others() throws InterruptedException {
            new Epochs(services.journal()).requireMembership();
            return processes.forPlans();
          }
        });
  }

  /** A node that wakes from a freeze to find itself evicted begins no further step. */
  private Catalog catalog() {
    new Epochs(services.journal()).requireMembership();
    return services.catalog().read();
  }
}
