package io.strait.config.params;

import io.strait.config.params.ExtractParams.RemoteHost;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.Locale;

/** Reads RMTHOST and RMTHOSTOPTIONS. */
final class RemoteHosts {
  private static final String HOST = "[a-z0-9][a-z0-9._-]{0,252}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*";
  private static final OptionTable OPTIONS =
      OptionTable.of("MGRPORT PORT ENCRYPT")
          .unused(
              "the link tunes itself",
              "COMPRESS NOCOMPRESS COMPRESSTHRESHOLD+ TCPBUFSIZE+ TCPFLUSHBYTES+ TIMEOUT+ STREAMING"
                  + " NOSTREAMING CPU+ PRI+ HOMETERM+ PROCESSNAME+")
          .unused("TLS chooses the cipher and the key", "AES128 AES192 AES256 BLOWFISH KEYNAME+")
          .refusing("USER PASSWORD SOCKSPROXY PARAMS");

  private RemoteHosts() {}

  static RemoteHost read(Cursor in, Notes notes) {
    int hostAt = in.nextOffset();
    String name =
        Values.word(in, "a host").toLowerCase(Locale.ROOT).replaceFirst("^\\[(.*)]$", "$1");
    if (!name.matches(HOST)) {
      throw in.error(
          hostAt, "this is not a host name or address; write RMTHOST host, MGRPORT port");
    }
    RemoteHost host = withOptions(new RemoteHost(name, 0), in, notes);
    if (host.port() == 0) {
      throw in.expected("MGRPORT", "add the HTTP port of a node on this line, as in MGRPORT 7809");
    }
    return host;
  }

  static RemoteHost withOptions(RemoteHost host, Cursor in, Notes notes) {
    int port = host.port();

    while (in.hasMore()) {
      int start = in.offset();
      switch (OPTIONS.next(in, notes)) {
        case "MGRPORT", "PORT" -> port = (int) Values.number(in, "a port", 1, 65_535);
        case "ENCRYPT" ->
            notes.add(start, "ENCRYPT is always in force: the link to another machine is TLS");
        default -> {}
      }
    }
    return new RemoteHost(host.host(), port);
  }
}
