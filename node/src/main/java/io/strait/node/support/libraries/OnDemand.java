package io.strait.node.support.libraries;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads large libraries only when a process needs one. They lie in {@code lib/on-demand}, off the
 * class path, since every look-up of a resource or a service opens each jar that is on it.
 *
 * <p>The node's own loader cannot see them, so the {@link #PACKAGES} of ours that use them are
 * loaded here too. Other code reaches those only through {@link #create}.
 */
public final class OnDemand extends URLClassLoader {
  /** With their subpackages. */
  public static final List<String> PACKAGES =
      List.of(
          "io.strait.node.connector.debezium.connect",
          "io.strait.node.connector.files.avro",
          "io.strait.node.connector.files.hdfs",
          "io.strait.node.connector.hadoop",
          "io.strait.node.connector.iceberg",
          "io.strait.node.connector.kafka",
          "io.strait.node.connector.files.parquet",
          "io.strait.node.warehouse.file.csv",
          "io.strait.node.api.metrics.micrometer");

  private static @Nullable OnDemand instance;

  static {
    registerAsParallelCapable();
  }

  private OnDemand(URL[] jars) {
    super("on-demand", jars, OnDemand.class.getClassLoader());
  }

  /**
   * Makes an instance of a public class that has a public constructor with no parameters. From then
   * on this thread, and those that it starts, find the libraries' services and resources.
   */
  public static <T> T create(String className, Class<T> type) {
    ClassLoader loader = loader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return Class.forName(className, true, loader).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException | NoClassDefFoundError missing) {
      throw new Fault(
          Code.INTERNAL_ERROR,
          "A library is missing from lib/on-demand: " + missing + ".",
          "Build or install Strait again on this node.");
    }
  }

  private static synchronized OnDemand loader() {
    if (instance == null) {
      try {
        instance = new OnDemand(classPath());
      } catch (IOException | URISyntaxException unreadable) {
        throw new IllegalStateException("lib/on-demand cannot be read", unreadable);
      }
    }
    return instance;
  }

  private static URL[] classPath() throws IOException, URISyntaxException {
    URL own = OnDemand.class.getProtectionDomain().getCodeSource().getLocation();
    List<URL> urls = new ArrayList<>(List.of(own));
    Path folder = Path.of(own.toURI()).resolveSibling("lib").resolve("on-demand");
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
        for (Path jar : jars) {
          urls.add(jar.toUri().toURL());
        }
      }
    }
    urls.subList(1, urls.size()).sort(Comparator.comparing(URL::getPath));
    return urls.toArray(URL[]::new);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (PACKAGES.stream().noneMatch(prefix -> name.startsWith(prefix + "."))) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
