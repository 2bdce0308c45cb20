package io.strait.config.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import io.strait.config.InputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What an operator can tune. {@code strait-defaults.conf} says what each setting does. */
public record ClusterSettings(
    Duration trailKeepFor,
    long trailKeepAtMost,
    long trailAlarmSize,
    long trailMaxSize,
    long retainedLogAlarm,
    Duration sourceCheckEvery,
    int loadSessions,
    Duration failoverSilence,
    Path mappingFiles,
    Path mappingDrivers) {

  private static final String ROOT = "strait";

  /** System properties come first, then {@code strait.conf} in the home, then the defaults. */
  public static ClusterSettings load(Path home) {
    try {
      Config defaults = ConfigFactory.parseResources("strait-defaults.conf");
      Config file =
          ConfigFactory.parseFile(
              home.resolve("strait.conf").toFile(),
              ConfigParseOptions.defaults().setAllowMissing(true));
      refuseUnknown(file, defaults);
      return of(
          home.toAbsolutePath(),
          ConfigFactory.systemProperties()
              .withFallback(file)
              .withFallback(defaults)
              .resolve()
              .getConfig(ROOT));
    } catch (ConfigException e) {
      throw new InputException("a setting cannot be used: " + e.getMessage());
    }
  }

  private static ClusterSettings of(Path home, Config settings) {
    return new ClusterSettings(
        settings.getDuration("trail.keep-for"),
        settings.getBytes("trail.keep-at-most"),
        settings.getBytes("trail.alarm-size"),
        atLeast(1 << 20, "trail.max-size", settings.getBytes("trail.max-size"), " bytes"),
        settings.getBytes("source.retained-log-alarm"),
        settings.getDuration("source.check-every"),
        (int) atLeast(1, "load.sessions", settings.getInt("load.sessions"), ""),
        Duration.ofMillis(
            atLeast(
                1500,
                "failover.silence",
                settings.getDuration("failover.silence").toMillis(),
                " ms")),
        home.resolve(settings.getString("mapping.files")).normalize(),
        home.resolve(settings.getString("mapping.drivers")).normalize());
  }

  private static long atLeast(long least, String name, long value, String unit) {
    if (value < least) {
      throw new InputException(ROOT + "." + name + " is too small; give at least " + least + unit);
    }
    return value;
  }

  private static void refuseUnknown(Config file, Config defaults) {
    List<String> known = defaults.entrySet().stream().map(Map.Entry::getKey).sorted().toList();
    for (var setting : file.entrySet()) {
      if (!known.contains(setting.getKey())) {
        throw new InputException(
            setting.getValue().origin().description()
                + ": there is no setting "
                + setting.getKey()
                + "; the settings are "
                + String.join(", ", known));
      }
    }
  }
}
