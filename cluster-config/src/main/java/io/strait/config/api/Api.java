package io.strait.config.api;

/**
 * The HTTP API's paths. Every request carries {@code Authorization: Bearer} and a token, or the
 * Base64 of the secret's UTF-8 bytes. Every answer is a {@link Reply}; any status but 200 holds a
 * {@link Reply.Failure}. Status 503 means that nothing was done and the request may be sent again,
 * to any node.
 */
public final class Api {
  public static final int DEFAULT_PORT = 7809;

  /** GET, with no credential: 200 when the node can take requests, 503 when it cannot. */
  public static final String PING = "/api/v1/ping";

  /** POST a {@link CommandRequest}. */
  public static final String COMMANDS = "/api/v1/commands";

  /**
   * POST a {@link ReplicateRequest}: answers {@link Reply.Messages} once both processes have been
   * started. GET with {@code /NAME} appended: answers {@link Reply.Processes}, the extract and the
   * replicat, as soon as both are RUNNING or after half a second.
   */
  public static final String PIPELINES = "/api/v1/pipelines";

  /**
   * POST an {@link ImportRequest}: stores the files that are valid. GET with {@code /NAME}
   * appended: answers {@link Reply.ParamFiles} with the latest version, or with no file.
   */
  public static final String PARAMS = "/api/v1/params";

  /** POST nothing: answers a {@link ConsolePass} for a link to this node's console. */
  public static final String CONSOLE_TICKETS = "/api/v1/console/tickets";

  public static final int MAX_REQUEST_BYTES = 16 << 20;

  private Api() {}
}
