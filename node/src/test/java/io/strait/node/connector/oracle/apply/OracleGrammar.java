package io.strait.node.connector.oracle.apply;

import io.debezium.antlr.CaseChangingCharStream;
import io.debezium.ddl.parser.oracle.generated.PlSqlLexer;
import io.debezium.ddl.parser.oracle.generated.PlSqlParser;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Debezium's grammar of Oracle's SQL and PL/SQL. */
public final class OracleGrammar {
  private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

  /**
   * Statements that differ only in names, or in the length of a list of parameters, count as one.
   */
  public static boolean accepts(String statement) {
    String shape = statement.replaceAll("\"[^\"]+\"", "\"N\"").replaceAll("\\?(,\\?)+", "?,?");
    return KNOWN.computeIfAbsent(
        shape, text -> parses(text, PredictionMode.SLL) || parses(text, PredictionMode.LL));
  }

  private static boolean parses(String statement, PredictionMode mode) {
    String script = statement.endsWith(";") ? statement : statement + ";";
    PlSqlParser parser =
        new PlSqlParser(
            new CommonTokenStream(
                new PlSqlLexer(new CaseChangingCharStream(CharStreams.fromString(script), true))));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    try {
      parser.sql_script();
      return true;
    } catch (ParseCancellationException e) {
      return false;
    }
  }

  private OracleGrammar() {}
}
