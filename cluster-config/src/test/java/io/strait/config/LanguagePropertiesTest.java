package io.strait.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.command.CommandParser;
import io.strait.config.command.Commands;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.Parameter;
import io.strait.config.params.Parameters;
import io.strait.config.params.ParamsParser;
import io.strait.config.params.ReplicatParams;
import io.strait.config.syntax.PasswordSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LanguagePropertiesTest {
  private static final String LOCATED = "(?s)\\w+:[1-9]\\d*:[1-9]\\d*: .+";

  /** Words in capitals are keywords; a comma may be left out; each line is a statement. */
  private static final Map<String, String> FILES =
      Map.of(
          "e",
          """
          EXTRACT e
          USERIDALIAS src DOMAIN d
          RMTHOST far , MGRPORT 7809 , COMPRESS
          RMTTRAIL ./dirdat/aa , FORMAT RELEASE 12.3
          TABLEEXCLUDE s.tmp_*
          GETTRUNCATES
          TABLE s."a--b;" , COLSEXCEPT ( a , b ) , TOKENS ( t = 'x' ) , WHERE ( n > 1 ) ;
          DDL INCLUDE MAPPED , EXCLUDE OBJNAME s.t*
          TRANLOGOPTIONS EXCLUDETAG 01 , BUFSIZE 4096
          """,
          "r",
          """
          REPLICAT r
          TARGETDB tgt
          DISCARDFILE ./dirrpt/r.dsc , PURGE
          MAP source.* , TARGET target.* ;
          IGNORETRUNCATES
          MAP s.t , TARGET "it's".t ;
          REPERROR ( -1 , RETRYOP MAXRETRIES 2 )
          DDLERROR DEFAULT IGNORE RETRYOP
          MACRO #m PARAMS ( #t ) BEGIN MAP s.#t , TARGET d.#t , INSERTALLRECORDS END;
          #m(u) , COLMAP ( USEDEFAULTS , a = b ) , FILTER ( ON UPDATE , n > 1 ) ;
          MAP s.v , TARGET d.v , SQLEXEC ( ID q , QUERY 'select:a' , PARAMS ( a = b ) ) ;
          MAP s.w , TARGET d.w , RESOLVECONFLICT ( UPDATEROWEXISTS , ( DEFAULT , USEMAX ( t ) ) ) ;
          """,
          "mgr",
          """
          AUTORESTART ER * , RETRIES 3 , WAITSECONDS 5
          PURGEOLDEXTRACTS ./dirdat/* , USECHECKPOINTS , MINKEEPDAYS 2
          LAGCRITICALSECONDS 10
          """);

  private static final List<String> COMMANDS =
      List.of(
          "ADD CONNECTION c , URL 'jdbc:x' , USER \"u\" , PASSWORD 'p'",
          "ADD EXTRACT p , EXTTRAILSOURCE ./dirdat/aa , BEGIN NOW",
          "ADD REPLICAT r , EXTTRAIL ./dirdat/aa , EXTSEQNO 3",
          "ADD TRANDATA s.t",
          "INFO EXTRACT e* , DETAIL",
          "OBEY 'a.oby'",
          "WAIT r , TIMEOUT 5");

  @Property(seed = "1", tries = 3000)
  void anyTextGivesAResultOrALocatedError(@ForAll("soup") String text) {
    FILES.keySet().forEach(file -> resultOrLocatedError(() -> ParamsParser.check(file, text)));
    resultOrLocatedError(() -> CommandParser.parse(text));
    resultOrLocatedError(() -> TablePatterns.parseList(text));
    int end = 0;
    for (PasswordSpans.Span span : PasswordSpans.in(text)) {
      assertThat(span.start()).isBetween(end, span.end());
      end = span.end();
    }
    assertThat(end).isLessThanOrEqualTo(text.length());
  }

  @Property(seed = "2", tries = 2000)
  void aDamagedTextGivesAResultOrALocatedError(@ForAll long seed, @ForAll("soup") String noise) {
    var random = new Random(seed);
    for (String file : new TreeSet<>(FILES.keySet())) {
      String damaged = damage(FILES.get(file), noise, random);
      resultOrLocatedError(() -> ParamsParser.check(file, damaged));
    }
    for (String command : COMMANDS) {
      resultOrLocatedError(() -> CommandParser.parse(damage(command, noise, random)));
    }
  }

  @Property(seed = "3", tries = 500)
  void spacingCaseCommentsAndLineEndsChangeNothing(@ForAll long seed) {
    var random = new Random(seed);
    for (String file : new TreeSet<>(FILES.keySet())) {
      assertThat(ParamsParser.parse(file, retype(FILES.get(file), random)))
          .isEqualTo(ParamsParser.parse(file, FILES.get(file)));
    }
    for (String command : COMMANDS) {
      assertThat(CommandParser.parse(retype(command, random)))
          .isEqualTo(CommandParser.parse(command));
    }
  }

  @Property(seed = "4", tries = 1000)
  void aPatternReadsBackAsItIsWritten(@ForAll("patterns") TablePattern pattern) {
    String file = "REPLICAT r\r\nUSERIDALIAS t\r\nMAPEXCLUDE %s\r\nMAP %s, TARGET a.b;";

    var params = (ReplicatParams) ParamsParser.parse("r", file.formatted(pattern, pattern));

    assertThat(params.excluded()).containsExactly(pattern);
    assertThat(params.maps().get(0).source()).isEqualTo(pattern);
    assertThat(TablePatterns.parseList(pattern + "," + pattern)).containsExactly(pattern, pattern);
  }

  @Provide
  Arbitrary<String> soup() {
    var words = new ArrayList<String>();
    Parameters.all().stream()
        .filter(parameter -> parameter.support() == Parameter.Support.BUILT)
        .forEach(parameter -> words.add(parameter.name() + " "));
    Commands.all().forEach(form -> words.add(form.name() + " "));
    return Arbitraries.oneOf(Arbitraries.of(words), marks(), Arbitraries.strings().ofMaxLength(3))
        .list()
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<TablePattern> patterns() {
    Arbitrary<NamePattern> quoted =
        Arbitraries.oneOf(marks(), Arbitraries.strings().ofMinLength(1).ofMaxLength(3))
            .list()
            .ofMinSize(1)
            .ofMaxSize(6)
            .map(pieces -> String.join("", pieces))
            .filter(text -> !text.matches("(?s).*(\\x00|\\uFFFD|MACRO).*"))
            .map(NamePattern::exactly);
    Arbitrary<NamePattern> plain =
        Arbitraries.strings()
            .withChars("aZ9_$#*?é表")
            .ofMinLength(1)
            .ofMaxLength(6)
            .filter(text -> !text.startsWith("#"))
            .map(text -> new NamePattern(text, false));
    Arbitrary<NamePattern> part = Arbitraries.oneOf(quoted, plain);
    return Combinators.combine(part.injectNull(0.7), part, part).as(TablePattern::new);
  }

  private static Arbitrary<String> marks() {
    return Arbitraries.of(
        " ",
        "\n",
        "\r\n",
        "\r",
        ",",
        ";",
        "&",
        "&\n",
        "--",
        "\"",
        "'",
        "(",
        ")",
        ".",
        "*",
        "?",
        "!",
        "=",
        "\\",
        "/",
        "s.t",
        "#m",
        "{",
        "\nMACRO #m BEGIN ",
        " END;",
        "e",
        "7",
        "\uFEFF",
        "SETENV ",
        "\nCOMMENT ");
  }

  private static void resultOrLocatedError(Supplier<?> parse) {
    try {
      assertThat(parse.get()).isNotNull();
    } catch (InputException error) {
      assertThat(error).hasMessageMatching(LOCATED);
    }
  }

  private static String damage(String text, String noise, Random random) {
    int cut = random.nextInt(text.length());
    int resume = Math.min(text.length(), cut + random.nextInt(12));
    return text.substring(0, cut) + noise + text.substring(resume);
  }

  private static String retype(String clean, Random random) {
    String lineEnd = pick(random, "\n", "\r\n", "\r");
    var text = new StringBuilder(pick(random, "", "\uFEFF"));
    for (String line : clean.lines().toList()) {
      text.append(pick(random, "", "\t ", "\n\n", "-- it's \"a\" ; &\n", "Comment it's\n"));
      String gap = "";
      for (String word : line.split(" ", -1)) {
        if (word.equals(",")) {
          text.append(pick(random, "", ",", " ,"));
          continue;
        }
        boolean lower = word.matches("[A-Z]+") && random.nextBoolean();
        text.append(gap).append(lower ? word.toLowerCase(Locale.ROOT) : word);
        gap = pick(random, " ", "\t", "   ", "\u00A0", " &\n", "& -- it's\n\n ");
      }
      text.append(pick(random, "", "  ", ";", " -- don't", "--x")).append('\n');
    }
    return text.toString().replace("\n", lineEnd);
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
