package io.strait.node.connector.hadoop;

import io.strait.config.props.HadoopProps;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop's client, set up from the site files on {@code gg.classpath}, and logged in. */
public final class Hadoop {
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");

  private final Configuration configuration = new Configuration();
  private final UserGroupInformation user;

  public Hadoop(HadoopProps props) throws IOException {
    // The replicat retries, and says so meanwhile.
    configuration.setInt("ipc.client.connect.max.retries", 1);
    configuration.setInt("ipc.client.connect.max.retries.on.timeouts", 1);
    // A node that is told to stop publishes first, so no shutdown hook may close the client.
    configuration.setBoolean("fs.automatic.close", false);
    for (String name : SITE_FILES) {
      props.classpath().stream()
          .map(folder -> Path.of(folder, name).toAbsolutePath())
          .filter(Files::isRegularFile)
          .findFirst()
          .ifPresent(this::add);
    }
    user =
        props.kerberos().isPresent()
            ? logIn(props.kerberos().get())
            : UserGroupInformation.getCurrentUser();
  }

  public Configuration configuration() {
    return configuration;
  }

  /** A client of the cluster that a path names, or else of the site files'. */
  public DistributedFileSystem open(String path) throws IOException {
    try {
      URI named = new org.apache.hadoop.fs.Path(path).toUri();
      URI cluster =
          named.getAuthority() != null
              ? named
              : org.apache.hadoop.fs.FileSystem.getDefaultUri(configuration);
      if (!"hdfs".equals(cluster.getScheme())) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "No core-site.xml on gg.classpath sets fs.defaultFS to an HDFS cluster, and what is"
                + " meant for HDFS is never written elsewhere.",
            "Add that file's folder to gg.classpath, or begin the path with hdfs://host:port, then"
                + " START the replicat.");
      }
      return (DistributedFileSystem)
          asUser(() -> org.apache.hadoop.fs.FileSystem.newInstance(cluster, configuration));
    } catch (IllegalArgumentException unusable) {
      if (unusable.getCause() instanceof java.net.UnknownHostException host) {
        throw new IOException("the host " + host.getMessage() + " is unknown", host);
      }
      throw unusable(path, unusable);
    }
  }

  public static Fault unusable(String path, IllegalArgumentException reason) {
    return new Fault(
        Code.BAD_PARAMETERS,
        Fault.sentence("HDFS cannot use " + path + ": " + reason.getMessage()),
        "Correct the path or the site files, then START the replicat.");
  }

  /** A client that is made in here keeps the login. */
  private <T> T asUser(PrivilegedExceptionAction<T> action) throws IOException {
    try {
      return user.doAs(action);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new java.io.InterruptedIOException("the replicat is stopping");
    }
  }

  /** Gets a new Kerberos ticket if the last is about to end. */
  public void renew() throws IOException {
    user.checkTGTAndReloginFromKeytab();
  }

  private void add(Path file) {
    try {
      configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
      configuration.size();
    } catch (RuntimeException unreadable) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          Fault.sentence(
              file
                  + " cannot be read: "
                  + String.valueOf(unreadable.getMessage()).replaceAll("\\s+", " ")),
          "Correct it, then START the replicat.");
    }
  }

  private UserGroupInformation logIn(HadoopProps.Kerberos kerberos) throws IOException {
    if (!Files.isReadable(Path.of(kerberos.keytab()))) {
      throw new Fault(
          Code.TARGET_REFUSED,
          "The keytab " + kerberos.keytab() + " cannot be read.",
          "Put it there on every node, then START the replicat.");
    }
    configuration.set("hadoop.security.authentication", "kerberos");
    try {
      UserGroupInformation.setConfiguration(configuration);
    } catch (IllegalArgumentException noRealm) {
      throw new Fault(
          Code.TARGET_REFUSED,
          Fault.sentence("Kerberos is not set up on this node: " + noRealm.getMessage()),
          "Name the realm in /etc/krb5.conf, then START the replicat.");
    }
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(
        kerberos.principal(), kerberos.keytab());
  }
}
