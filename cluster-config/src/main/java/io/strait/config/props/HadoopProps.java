package io.strait.config.props;

import java.util.List;
import java.util.Optional;

/**
 * How Hadoop's client finds its cluster and logs in.
 *
 * @param classpath the folders that may hold {@code core-site.xml} and {@code hdfs-site.xml}
 */
public record HadoopProps(List<String> classpath, Optional<Kerberos> kerberos) {
  public record Kerberos(String principal, String keytab) {}

  static HadoopProps read(Settings settings, Section login) {
    boolean kerberos =
        login
                .line("authType")
                .filter(
                    line -> Section.choice(line, List.of("none", "kerberos")).equals("kerberos"))
                .isPresent()
            || (login.line("authType").isEmpty() && login.line("kerberosPrincipal").isPresent());
    return new HadoopProps(
        settings.classpath(),
        kerberos
            ? Optional.of(
                new Kerberos(
                    login.required("kerberosPrincipal", "user@REALM").value(),
                    login.required("kerberosKeytabFile", "/path/to/user.keytab").value()))
            : Optional.empty());
  }
}
