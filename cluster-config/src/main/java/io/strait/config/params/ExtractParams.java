package io.strait.config.params;

import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.Origins;
import io.strait.config.rules.TableRule;
import java.util.List;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * The file of an extract or a pump; ADD EXTRACT decides which.
 *
 * @param outputs at least one, with distinct trails
 * @param excludedUsers TRANLOGOPTIONS EXCLUDEUSER and EXCLUDEUSERID, as written
 * @param readsTables SOURCEISTABLE
 * @param maxLoadRate MAXLOADRATE, in rows a second; 0 for no limit
 * @param answersRequests false with NOREMOTEREQUESTS
 * @param hashKey the cluster's, for {@code @KEYEDHASH}; null outside a cluster
 */
public record ExtractParams(
    String name,
    Login login,
    List<TrailOutput> outputs,
    List<TablePattern> excluded,
    Origins origins,
    List<String> excludedUsers,
    DdlRules ddl,
    boolean readsTables,
    long maxLoadRate,
    ProcessOptions options,
    boolean answersRequests,
    @Nullable SecretKey hashKey)
    implements Params {
  public ExtractParams keyedBy(SecretKey key) {
    return new ExtractParams(
        name,
        login,
        outputs,
        excluded,
        origins,
        excludedUsers,
        ddl,
        readsTables,
        maxLoadRate,
        options,
        answersRequests,
        key);
  }

  /** A trail with no SEQUENCE statement then takes the sequences of its tables' schemas. */
  public ExtractParams withSequences() {
    return new ExtractParams(
        name,
        login,
        outputs.stream().map(TrailOutput::withSequences).toList(),
        excluded,
        origins,
        excludedUsers,
        ddl,
        readsTables,
        maxLoadRate,
        options,
        answersRequests,
        hashKey);
  }

  public enum OutputKind {
    /** EXTTRAIL or RMTTRAIL. */
    TRAIL,
    /** EXTFILE or RMTFILE. */
    FILE,
    /** RMTTASK, which is the only output of its extract. */
    TASK
  }

  /**
   * A trail, and the TABLE statements that feed it: at least one.
   *
   * @param trail for RMTTASK, the name of the replicat
   * @param encrypted whether ENCRYPTTRAIL is in force
   * @param decrypted whether DECRYPTTRAIL or NOENCRYPTTRAIL is in force instead; with neither, a
   *     pump keeps what it read as it was
   * @param appends APPEND
   */
  public record TrailOutput(
      String trail,
      @Nullable RemoteHost remote,
      List<TableRule> tables,
      OutputKind kind,
      boolean encrypted,
      boolean decrypted,
      boolean appends,
      List<TablePattern> sequences) {
    TrailOutput withSequences() {
      List<TablePattern> all =
          tables.stream()
              .map(rule -> new TablePattern(null, rule.source().schema(), NamePattern.ANY))
              .distinct()
              .toList();
      return new TrailOutput(
          trail,
          remote,
          tables,
          kind,
          encrypted,
          decrypted,
          appends,
          sequences.isEmpty() ? all : sequences);
    }
  }

  /** The HTTP API of a node that stores the trail. Off loopback it is reached by TLS alone. */
  public record RemoteHost(String host, int port) {}
}
