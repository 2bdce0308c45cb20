package io.strait.node.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.access.Role;
import io.strait.config.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PermissionsTest {
  @Test
  void everyCommandAndEveryRouteHasItsRole() {
    assertThat(Permissions.listed())
        .containsAll(List.of(Route.values()))
        .containsAll(recordsOf(Command.class).toList());
  }

  @Test
  void aPumpCanOnlyWriteTrails() {
    assertThat(Route.values())
        .filteredOn(route -> Role.PUMP.includes(Permissions.least(route)))
        .containsExactly(Route.OPEN_TRAIL, Route.APPEND_TO_TRAIL);
    assertThat(Role.values())
        .filteredOn(role -> role.includes(Role.PUMP))
        .containsExactly(Role.ADMINISTRATOR, Role.PUMP);
  }

  private static Stream<Class<?>> recordsOf(Class<?> type) {
    return type.isRecord()
        ? Stream.of(type)
        : Stream.of(type.getPermittedSubclasses()).flatMap(PermissionsTest::recordsOf);
  }
}
