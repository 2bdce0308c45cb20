package io.strait.node.connector.mysql.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.change.TableName;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | GRANT SELECT, TRIGGER ON *.* TO
          true  | GRANT ALL PRIVILEGES ON `my\\_shop`.* TO
          true  | GRANT TRIGGER ON `my%`.* TO
          true  | GRANT SELECT ON `my_shop`.* TO; GRANT TRIGGER ON `my_shop`.`t` TO
          false | GRANT TRIGGER ON `my_shop`.`u` TO
          false | GRANT TRIGGER ON `other`.* TO; GRANT SELECT ON `my_shop`.* TO
          false | GRANT TRIGGER ON `my%`.* TO; GRANT SELECT ON `my_shop`.* TO
          false | GRANT TRIGGER ON *.* TO; REVOKE TRIGGER ON `my_shop`.* FROM
          """)
  void aRightCountsOnlyWhereTheServerHeedsIt(boolean allowed, String lines) {
    Grants grants =
        new Grants(Stream.of(lines.split("; ", -1)).map(line -> line + " `l`@`%`").toList());

    assertThat(grants.allow("TRIGGER", new TableName("my_shop", "t"))).isEqualTo(allowed);
  }
}
