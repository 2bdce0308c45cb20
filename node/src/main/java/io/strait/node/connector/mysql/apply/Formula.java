package io.strait.node.connector.mysql.apply;

import io.strait.persistence.change.Term;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Spells what generates a column. MariaDB would run loadable functions and read files there, so
 * only the listed functions and operators pass.
 */
final class Formula {
  /** Built-in functions that only compute, and the key words that a bracket can follow. */
  private static final Set<String> CALLS =
      words(
          """
          and or xor not in is like regexp rlike between case when then else div mod interval binary
          from for char nchar decimal datetime time date double float
          abs acos asin atan atan2 ceil ceiling conv cos cot crc32 degrees exp floor ln log log10
          log2 pi pow power radians round sign sin sqrt tan truncate greatest least bit_count
          ascii bin bit_length char_length character_length concat concat_ws elt field find_in_set
          format from_base64 hex insert instr lcase left length locate lower lpad ltrim md5 mid oct
          octet_length ord position quote regexp_instr regexp_like regexp_replace regexp_substr
          repeat replace reverse right rpad rtrim sha sha1 sha2 soundex space strcmp substr
          substring substring_index to_base64 trim ucase unhex upper
          cast convert coalesce if ifnull isnull nullif
          adddate addtime date_add date_format date_sub datediff day dayofmonth dayofweek dayofyear
          extract from_days from_unixtime hour last_day makedate maketime microsecond minute month
          quarter sec_to_time second str_to_date subdate subtime time_format time_to_sec timediff
          timestamp timestampadd timestampdiff to_days to_seconds unix_timestamp week weekday
          weekofyear year yearweek now curdate curtime current_date current_timestamp utc_date
          utc_timestamp
          json_array json_contains json_contains_path json_depth json_extract json_keys json_length
          json_object json_query json_quote json_type json_unquote json_valid json_value
          inet_aton inet_ntoa inet6_aton inet6_ntoa bin_to_uuid uuid_to_bin point st_x st_y st_srid
          """);

  /** What would read a table or a sequence. */
  private static final Set<String> READS = words("select table values with next previous");

  /** Without {@code ||}, whose meaning depends on the SQL mode. */
  private static final Set<String> SIGNS =
      words("( ) , + - * / % = < > <= >= <> != <=> << >> & | ^ ~ ! && -> ->>");

  /** In brackets. Empty for no terms, and for ones that could do more than compute a value. */
  static Optional<String> spelt(
      List<Term> terms, UnaryOperator<String> quotedName, UnaryOperator<String> literal) {
    StringBuilder sql = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      boolean called = i + 1 < terms.size() && isSign(terms.get(i + 1), "(");
      depth += isSign(term, "(") ? 1 : isSign(term, ")") ? -1 : 0;
      if (depth < 0 || !isHarmless(term, called)) {
        return Optional.empty();
      }
      sql.append(
          switch (term.kind()) {
            case NAME -> quotedName.apply(term.text());
            case TEXT -> literal.apply(term.text());
            case WORD, NUMBER, SIGN -> term.text();
          });
      // Some built-in functions are taken for stored ones if a blank follows their name.
      sql.append(called ? "" : " ");
    }
    return terms.isEmpty() || depth > 0 ? Optional.empty() : Optional.of("(" + sql + ")");
  }

  private static boolean isHarmless(Term term, boolean called) {
    String word = term.text().toLowerCase(Locale.ROOT);
    return switch (term.kind()) {
      case WORD -> called ? CALLS.contains(word) : !READS.contains(word);
      case SIGN -> SIGNS.contains(word);
      case NAME, TEXT, NUMBER -> !called;
    };
  }

  private static boolean isSign(Term term, String sign) {
    return term.kind() == Term.Kind.SIGN && term.text().equals(sign);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }

  private Formula() {}
}
