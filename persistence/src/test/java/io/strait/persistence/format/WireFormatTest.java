package io.strait.persistence.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WireFormatTest {
  public record Before(String name, long count) {}

  public record Renamed(String zebra, long aardvark) {}

  public record After(String name, long count, List<String> tags, boolean flag, Colour colour) {}

  public enum Colour {
    RED,
    GREEN {}
  }

  private static WireFormat formatOf(Class<?> record) {
    return new WireFormat(Map.of(30, record, 31, Colour.class), List.of());
  }

  private static Object readAs(Class<?> reader, Object value) {
    return formatOf(reader).decode(WireFormat.VERSION, formatOf(value.getClass()).encode(value));
  }

  @Test
  void renamingComponentsChangesNothing() {
    assertThat(readAs(Renamed.class, new Before("a", 7))).isEqualTo(new Renamed("a", 7));
  }

  @Test
  void twoReleasesReadEachOthersRecords() {
    assertThat(readAs(After.class, new Before("a", 7)))
        .isEqualTo(new After("a", 7, List.of(), false, null));
    assertThat(readAs(Before.class, new After("a", 7, List.of("x"), true, Colour.GREEN)))
        .isEqualTo(new Before("a", 7));
  }

  @Test
  void onlyRegisteredClassesAreWrittenOrRead() {
    Kryo open = new Kryo();
    open.setRegistrationRequired(false);
    Output byName = new Output(256);
    open.writeClassAndObject(byName, new BitSet());

    assertThatThrownBy(() -> formatOf(Before.class).encode(new BitSet()))
        .hasMessageContaining("not registered");
    assertThatThrownBy(() -> formatOf(Before.class).decode(WireFormat.VERSION, byName.toBytes()))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("by name");
  }

  @Test
  void nestingIsLimited() {
    byte[] listsInLists = new byte[200_000];
    byte list = formatOf(Before.class).encode(List.of())[0];
    for (int i = 0; i < listsInLists.length; i += 2) {
      listsInLists[i] = list;
      listsInLists[i + 1] = 1;
    }

    assertThatThrownBy(() -> formatOf(Before.class).decode(WireFormat.VERSION, listsInLists))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("depth");
  }
}
