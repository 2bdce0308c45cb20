package io.strait.node.replication.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadNeededTest {
  private final List<Object> loadedAt = new ArrayList<>();
  private final Loading loading =
      (Loading)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Loading.class},
              (self, load, arguments) -> loadedAt.add(arguments[1]));

  @Test
  void aLoadThatDidNotHelpIsNotRepeatedAtOnce() throws InterruptedException {
    LoadNeeded first = need("orders", 5);
    first.meet(loading, null);
    need("lines", 5).meet(loading, first);
    need("orders", 6).meet(loading, first);

    assertThatThrownBy(() -> need("orders", 5).meet(loading, first))
        .hasMessageContaining("shop.orders")
        .isInstanceOfSatisfying(
            Fault.class,
            fault -> assertThat(fault.code().retry()).isEqualTo(Code.Retry.AFTER_BACKOFF));
    assertThat(loadedAt).containsExactly(5L, 5L, 6L);
  }

  private static LoadNeeded need(String table, long csn) {
    return new LoadNeeded(
        new TableDefinition(
            new TableName("shop", table),
            "",
            "",
            table.length(),
            TableDefinition.Encoding.TEXT,
            List.of(),
            List.of(),
            List.of(),
            List.of()),
        csn);
  }
}
