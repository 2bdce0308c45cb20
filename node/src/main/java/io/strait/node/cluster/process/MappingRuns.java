package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.params.MappingParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.run.Scope;
import io.strait.node.warehouse.mapping.Mapper;
import io.strait.node.warehouse.mapping.Origin;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.RunStore.Counts;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a mapping's databases, and runs it for another process. */
public record MappingRuns(Services services) {
  /**
   * Runs it with its latest file, unless a run of this id has landed. Blocks.
   *
   * @param variables those that it does not declare are ignored
   */
  public Counts once(
      Catalog catalog,
      String mapping,
      Map<String, String> variables,
      String runId,
      Owner owner,
      Scope scope) {
    if (catalog.group(mapping).kind() != Group.Kind.MAPPING) {
      throw new InputException(catalog.group(mapping) + " is no mapping; name one");
    }
    ParamStore.Stored file = services.files().latest(mapping);
    MappingParams params = services.files().parse(file, MappingParams.class);
    Map<String, String> declared = new HashMap<>(variables);
    declared
        .keySet()
        .retainAll(params.variables().stream().map(MappingParams.Variable::name).toList());
    Mapper mapper = mapper(catalog, params, connection(catalog, file, params), owner, scope);
    // The sessions of this epoch may be other steps'.
    mapper.endSessionsThrough(owner.epoch() - 1);
    return mapper.once(runId, declared);
  }

  /** The target's connection. */
  public String connection(Catalog catalog, ParamStore.Stored file, MappingParams params) {
    return services.logins(catalog).required(params.login(), file.content().connection());
  }

  /** With the file that it was started with. */
  public Mapper inForce(Catalog catalog, Group group, Owner owner, Scope scope) {
    return mapper(
        catalog,
        services.paramsInForce(group, MappingParams.class),
        requireNonNull(group.order().connection()),
        owner,
        scope);
  }

  public Mapper mapper(
      Catalog catalog, MappingParams params, String connection, Owner owner, Scope scope) {
    Logins logins = services.logins(catalog);
    Endpoint target = logins.endpoint(connection, params.login());
    Login other = params.source();
    Endpoint source = other == null ? target : logins.endpoint(logins.required(other, null), other);
    Function<Endpoint, Supplier<Warehouse>> sessions =
        endpoint -> () -> Connectors.of(endpoint).openWarehouse(new Access(endpoint, owner, scope));
    Origin origin;
    if (params.file() != null) {
      origin = new Origin.Folder(services.settings().mappingFiles());
    } else if (source.equals(target)) {
      origin = new Origin.Target();
    } else if (Connectors.find(source)
        .filter(connector -> !connector.onlyAnswersQueries())
        .isPresent()) {
      origin = new Origin.Database(sessions.apply(source));
    } else {
      origin =
          new Origin.Driver(
              (query, values) ->
                  Connectors.of(source).openQuery(new Access(source, owner, scope), query, values));
    }
    return new Mapper(params, owner, sessions.apply(target), origin);
  }

  /** A run's variables, as its row of the history keeps them. */
  public static String request(Map<String, String> variables) {
    return variables.entrySet().stream()
        .map(
            each ->
                each.getKey()
                    + "="
                    + java.net.URLEncoder.encode(
                        each.getValue(), java.nio.charset.StandardCharsets.UTF_8))
        .collect(Collectors.joining("&"));
  }

  static Map<String, String> variables(String request) {
    return Stream.of(request.split("&"))
        .filter(each -> !each.isEmpty())
        .map(each -> each.split("=", 2))
        .collect(
            Collectors.toMap(
                pair -> pair[0],
                pair ->
                    java.net.URLDecoder.decode(pair[1], java.nio.charset.StandardCharsets.UTF_8)));
  }

  /** The id of the history's row for all that a mapping does as it follows, from one START. */
  public static String followingId(Group group) {
    return "follow-" + group.order().number();
  }
}
