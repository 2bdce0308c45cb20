package io.strait.cli.session;

import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.Actions;
import io.strait.cli.view.Printer;
import io.strait.config.api.Api;
import io.strait.config.api.ConsolePass;
import io.strait.config.command.ClientCommands;
import java.util.List;

/** CONSOLE: a link that signs a browser in. The ticket is in the fragment, which no log sees. */
record ConsoleLink(Client client, Printer printer) {
  void register(Actions actions) {
    actions.on(ClientCommands.OpenConsole.class, (open, line) -> print());
  }

  private void print() {
    ConsolePass ticket =
        client.upload(Api.CONSOLE_TICKETS, new byte[0], Retry.REPEATABLE).as(ConsolePass.class);
    printer.messages(
        List.of(
            client.lastAnswered().resolve("/#" + ticket.pass()).toString(),
            "Open it within 2 minutes. It signs one browser in, with the role "
                + ticket.role().word()
                + "."));
  }
}
