package io.strait.cli.session;

import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.view.Printer;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.SchemaComparison;
import io.strait.config.api.Verification;
import io.strait.config.command.CutoverCommands;
import io.strait.config.command.VerifyCommands;

/** Follows a comparison to its end, and shows its progress. */
record Following(Client client, Printer printer) {
  void register(Actions actions) {
    actions.on(VerifyCommands.Verify.class, this::follow);
    actions.on(VerifyCommands.Repair.class, this::follow);
    actions.on(CutoverCommands.Cutover.class, this::follow);
    actions.on(CutoverCommands.CompareSchema.class, this::compare);
  }

  private void compare(CutoverCommands.CompareSchema command, String line) {
    Answer answer = client.post(Api.COMMANDS, new CommandRequest(line, null), Retry.of(command));
    printer.answer(answer, command);
    if (!answer.as(SchemaComparison.class).gaps().isEmpty()) {
      throw CliException.failed(
          "the target's schema is not yet the source's; CUTOVER "
              + command.replicat()
              + ", PREPARE adds what can be added while changes flow");
    }
  }

  private void follow(VerifyCommands.Followed command, String line) {
    Answer answer = client.post(Api.COMMANDS, new CommandRequest(line, null), Retry.of(command));
    String shown = "";
    for (Verification now = answer.as(Verification.class);
        now.running() != null;
        now = answer.as(Verification.class)) {
      if (!now.summary().equals(shown)) {
        shown = now.summary();
        printer.progress(shown);
      }
      String next = "VERIFY REPLICAT " + command.replicat() + ", FOLLOW " + now.running();
      answer = client.post(Api.COMMANDS, new CommandRequest(next, null), Retry.REPEATABLE);
    }
    printer.answer(answer, command);
    if (!answer.as(Verification.class).equal()) {
      String remedy =
          !answer.as(Verification.class).hasDifferences()
              ? "see above why a table was not compared"
              : command instanceof VerifyCommands.Repair
                  ? "RELOAD loads a table afresh"
                  : "VERIFY " + command.replicat() + ", REPAIR fixes rows that differ";
      throw CliException.failed(
          "the target of " + command.replicat() + " is not shown to equal its source; " + remedy);
    }
  }
}
