package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user has kept from the target stays away through a rename or a slip of the pen. */
class WithheldDataIT {
  private static final String CARD = "create table card (id int primary key, number text)";
  private static final String RENAME =
      "alter table card rename to cards; insert into cards values (1, '4111'), (2, '4222')";
  private static final String ALL = "MAP public.*, TARGET public.*;";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aRenamedTableDoesNotLoseItsMaskToAWildcard() {
    String masked = "MAP public.%s, TARGET public.%<s, COLMAP (USEDEFAULTS, number = 'x');\n";
    String first = "DDL INCLUDE MAPPED\n" + masked.formatted("card");
    ends.both(CARD);
    ends.startClassic("TABLE public.*;", first + ALL);
    ends.source.execute("insert into card values (0, '4000')");
    ends.source.execute(RENAME);

    assertThat(ends.abendOf(ends.replicat)).contains("add MAP public.cards, TARGET public.cards");
    ends.replicatParams(first + masked.formatted("cards") + ALL);
    ends.run("start @_rep");
    ends.catchUp();

    assertThat(ends.targetRows("table cards")).containsExactly("0|x", "1|x", "2|x");
  }

  @Test
  void aRenamedTableDoesNotLoseItsFilterToAWildcard() {
    String filtered = "TABLE public.%s, WHERE (id = 1);\n";
    String first = "TABLE public.*;\n" + filtered.formatted("card");
    ends.both(CARD);
    ends.startClassic(first, "DDL INCLUDE MAPPED\n" + ALL);
    ends.source.execute(RENAME);

    assertThat(ends.abendOf(ends.extract)).contains("Add TABLE public.cards");
    ends.extractParams(first + filtered.formatted("cards"));
    ends.run("start @_ext");
    ends.catchUp();

    assertThat(ends.targetRows("table cards")).containsExactly("1|4111");
  }

  @Test
  void aMisspeltExclusionIsRefusedBeforeAnythingIsCopied() {
    ends.source.execute(CARD + "; create table visit (id int primary key)");

    assertThat(ends.replicate("public.*", "--exclude", "public.crad").failed())
        .contains("Did you mean public.card?", "Nothing was changed");
    assertThat(ends.replicate("public.*", "--exclude", "public.card,public.visits*").succeeded())
        .contains("--exclude public.visits* leaves out no table");
    ends.source.execute("drop table card; create table cart (id int primary key)");
    ends.replicate("public.*", "--exclude", "public.card,public.visits*").succeeded();
  }
}
