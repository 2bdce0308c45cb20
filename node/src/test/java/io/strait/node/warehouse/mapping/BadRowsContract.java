package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.store.RunStore.Counts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What every engine does with values that do not fit, and with files. */
abstract class BadRowsContract extends MappingContract {
  @Test
  void aValueThatOverflowsItsColumnRejectsOnlyItsRow() {
    execute(
        """
    create table wide (id numeric(12), price numeric(9,3), code varchar(9));
    create table dim (id numeric(4) primary key, price numeric(4,2), code varchar(2) unique);
    insert into wide values (1, 99.994, 'ab'), (2, 99.995, 'ab'), (3, -100.001,  'ab'), (4, 1, 'abc'), (10000, 1, 'ab')""");
    String query = "TARGET dim\nQUERY select id, price, code from wide;";
    assertThat(run("DELETES MISSING\n" + query)).isEqualTo(new Counts(1, 0, 0, 4));
    assertThat(rows("select id, lower(err_check), err_detail from e$_dim"))
        .containsExactly(
            "2|does not fit price|99.995",
            "3|does not fit price|-100.001",
            "4|too long code|abc",
            "null|does not fit id|10000");
    assertThat(run("STRATEGY REPLACE\n" + query)).isEqualTo(new Counts(1, 0, 1, 4));

    execute("update wide set price = 100");
    assertThat(run("DELETES MISSING\n" + query)).isEqualTo(new Counts(0, 0, 0, 5));
    assertThatThrownBy(() -> run("STRATEGY REPLACE\n" + query))
        .hasMessageContaining("Every row is rejected");
    assertThat(rows("select * from dim")).containsExactly("1|99.99|ab");
  }

  void save(String name, String text) {
    try {
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aFilesBadRowsAreRejectedByLineAndTheRestIsLoaded() {
    execute(
        "create table dim (id int primary key, full_name varchar(9), price numeric(4,2), born date)");
    save(
        "people.csv",
        """
    \uFEFFID; Full Name ;Cost;BORN;note

    1;"A;""B""
    C";1,25;29.02.2024;x
    2;Bo;1,234;;
    3;"Cy;2;;
    4;Di;;30.02.2024;
    5;Ed
    ;;;;
    6;Far too long a name;;;
    7;Gil;100;;
    8;Hal;;1.2.2003;
    8;Hal;;1.2.2003;
    9; Ida ;-0,75;;"""
            .replace("\n", "\r\n"));
    String file =
        "TARGET dim\nSOURCEFILE people.csv, DELIMITER ';', DECIMALMARK ',', DATEFORMAT 'DD.MM.YYYY', COLMAP (price = cost), COLSEXCEPT (note)";
    assertThat(run(file)).isEqualTo(new Counts(2, 0, 0, 8));
    assertThat(rows("select id, full_name, price from dim"))
        .containsExactly("1|A;\"B\"\nC|1.25", "9|Ida|-0.75");
    assertThat(rows("select born from dim where id = 1").get(0)).startsWith("2024-02-29");
    assertThat(rows("select err_line, lower(err_check) from e$_dim where id is null or id <> 8"))
        .containsExactly(
            "10|too long full_name",
            "11|does not fit price",
            "5|does not fit price",
            "6|unreadable line",
            "7|does not fit born",
            "8|unreadable line");
    assertThat(rows("select err_line from e$_dim where id = 8")).containsExactly("12", "13");
  }

  @Test
  void aMissingEmptyOrBrokenFileDeletesNothing() {
    execute(
        "create table dim (id numeric(9) primary key, name varchar(9)); insert into dim values (7, 'kept')");
    for (String deleting : List.of("STRATEGY REPLACE", "DELETES MISSING, ALLROWS")) {
      String file = "TARGET dim\n" + deleting + "\nSOURCEFILE ";
      assertThatThrownBy(() -> run(file + "none.csv")).hasMessageContaining("There is no file");
      Map.of(
              "",
              "is empty",
              "id,name\n",
              "ALLOWEMPTY",
              "id,name\nx,y",
              "Every row is rejected",
              "id;name\n1;a",
              "DELIMITER")
          .forEach(
              (text, message) -> {
                save("in.csv", text);
                assertThatThrownBy(() -> run(file + "in.csv")).hasMessageContaining(message);
              });
    }
    String file = "TARGET dim\nDELETES MISSING, ALLROWS\nSOURCEFILE in.csv";
    save("in.csv", "id,name\n1,a\n7,kept,too");
    assertThat(run(file)).isEqualTo(new Counts(1, 0, 0, 1));
    assertThat(rows("select id from dim")).containsExactly("1", "7");
    save("in.csv", "id,name\n8,b\n1,\"a\n7,k\"");
    assertThat(run(file)).isEqualTo(new Counts(1, 0, 0, 1));
    assertThat(rows("select id from dim")).containsExactly("1", "7", "8");
    save("in.csv", "id,name\n8,b\n1,\"a\ncut off\n7,k\"");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 0, 1));
    save("in.csv", "id,name\n7,\"a\nb,c\"\n8,b");
    assertThat(run(file)).isEqualTo(new Counts(0, 1, 1, 0));
    save("in.csv", "id,name\n7,\"a\n1,c\"\n8,b");
    assertThat(run(file + ", MULTILINE")).isEqualTo(new Counts(0, 1, 0, 0));
    save("in.csv", "id,name");
    assertThat(run(file + ", ALLOWEMPTY")).isEqualTo(new Counts(0, 0, 2, 0));
  }
}
