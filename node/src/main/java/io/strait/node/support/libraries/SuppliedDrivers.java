package io.strait.node.support.libraries;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * The JDBC drivers that the node's owner has put into a folder. Their loader sees none of Strait's
 * libraries, so no version clashes, and no URL reaches a driver that Strait has for its own use.
 */
public final class SuppliedDrivers {
  private static Path folder = Path.of("drivers");
  private static List<String> loadedJars = List.of();
  private static List<Driver> drivers = List.of();

  public static synchronized void lookIn(Path other) {
    folder = other;
  }

  public static synchronized Path folder() {
    return folder;
  }

  /** The folder is read again each time, so a new jar needs no restart. */
  public static synchronized Optional<Driver> accepting(String url) {
    try {
      reload();
      for (Driver driver : drivers) {
        if (driver.acceptsURL(url)) {
          return Optional.of(driver);
        }
      }
      return Optional.empty();
    } catch (IOException | SQLException | ServiceConfigurationError | LinkageError e) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          Fault.sentence(
              "The drivers in "
                  + folder
                  + " cannot be loaded: "
                  + String.valueOf(e).replace(url, "the URL")),
          "Put there every jar that the driver needs, in a version for this Java.");
    }
  }

  private static void reload() throws IOException {
    List<URL> jars = new ArrayList<>();
    List<String> stamps = new ArrayList<>();
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path jar :
          files
              .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
              .sorted()
              .toList()) {
        jars.add(jar.toUri().toURL());
        stamps.add(jar + " " + Files.size(jar) + " " + Files.getLastModifiedTime(jar));
      }
    }
    if (!stamps.equals(loadedJars)) {
      // The earlier loader stays open for the runs that use it.
      ClassLoader loader =
          new URLClassLoader(
              "drivers", jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      drivers =
          ServiceLoader.load(Driver.class, loader).stream()
              .map(ServiceLoader.Provider::get)
              .toList();
      loadedJars = stamps;
    }
  }

  private SuppliedDrivers() {}
}
