package io.strait.cli.task;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.strait.cli.http.Bytes;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.InputException;
import io.strait.config.access.SecretKeys;
import io.strait.config.api.TrailImported;
import io.strait.config.api.TrailTransfer;
import io.strait.config.command.TrailCommands;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** EXPORT TRAIL and IMPORT TRAIL: moves frames between a file and a node, a page at a time. */
record TrailFiles(Client client) {
  private static final byte[] MAGIC = TrailTransfer.MAGIC.getBytes(US_ASCII);
  private static final byte[] END = new byte[0];

  /** A row has at most 512 MiB. */
  private static final long LONGEST_FRAME = 600L << 20;

  /** The file appears whole, readable by its owner alone, or not at all. Returns what was done. */
  String export(TrailCommands.ExportTrail export, Path file) {
    try {
      if (Files.exists(file)) {
        throw CliException.failed(file + ": a file is in the way; name another path");
      }
      Path draft =
          Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".trail", "");
      try {
        String done;
        try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          done = write(export, Channels.newOutputStream(channel));
          channel.force(true);
        }
        Files.move(draft, file);
        return "Wrote " + done + " to " + file + ".";
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException failure) {
      throw TextFiles.failed(file.toString(), failure);
    } catch (InputException damaged) {
      throw CliException.failed("the node's answer cannot be used: " + damaged.getMessage());
    }
  }

  private String write(TrailCommands.ExportTrail export, OutputStream out) throws IOException {
    String salt = SecretKeys.newSalt();
    var page = new TrailTransfer.Page(export.event(), 0, 0);
    out.write(MAGIC);
    long events = 0;
    do {
      var request = new TrailTransfer.Export(export.trail(), page, salt, export.password());
      var in =
          new ByteArrayInputStream(
              client
                  .post(TrailTransfer.EXPORT, request, Retry.REPEATABLE)
                  .as(Bytes.class)
                  .content());
      page = TrailTransfer.readJson(in, TrailTransfer.Page.class);
      byte[] header = TrailTransfer.read(in, LONGEST_FRAME);
      if (events == 0) {
        TrailTransfer.write(out, header);
      }
      for (; in.available() > 0; events++) {
        TrailTransfer.write(out, TrailTransfer.read(in, LONGEST_FRAME));
      }
    } while (page.next() <= page.last());
    TrailTransfer.write(out, END);
    return events == 0 ? "no events" : "events " + (page.next() - events) + " to " + page.last();
  }

  /** The file is checked to its end first, so that a damaged one adds nothing. */
  TrailImported store(TrailCommands.ImportTrail given, Path file) {
    try {
      try (InputStream in = open(file)) {
        while (TrailTransfer.read(in, LONGEST_FRAME).length > 0) {
          // Reading checks it.
        }
        if (in.read() >= 0) {
          throw new InputException("it goes on after its end; import each exported file by itself");
        }
      }
      try (InputStream in = open(file)) {
        return send(new TrailTransfer.Import(given.trail(), given.password()), in);
      }
    } catch (IOException failure) {
      throw TextFiles.failed(file.toString(), failure);
    } catch (InputException damaged) {
      throw CliException.failed(file + ": " + damaged.getMessage());
    }
  }

  private TrailImported send(TrailTransfer.Import request, InputStream in) throws IOException {
    byte[] header = TrailTransfer.read(in, LONGEST_FRAME);
    var done = new TrailImported("", 0, 0);
    byte[] frame = TrailTransfer.read(in, LONGEST_FRAME);
    do {
      var page = new ByteArrayOutputStream();
      TrailTransfer.writeJson(page, request);
      TrailTransfer.write(page, header);
      while (frame.length > 0 && page.size() < TrailTransfer.PAGE_BYTES / 2) {
        TrailTransfer.write(page, frame);
        frame = TrailTransfer.read(in, LONGEST_FRAME);
      }
      TrailTransfer.write(page, END);
      done =
          done.plus(
              client
                  .upload(TrailTransfer.IMPORT, page.toByteArray(), Retry.REPEATABLE)
                  .as(TrailImported.class));
    } while (frame.length > 0);
    return done;
  }

  private static InputStream open(Path file) throws IOException {
    var in = new BufferedInputStream(Files.newInputStream(file));
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      in.close();
      throw new InputException(
          "it is not a file that EXPORT TRAIL of this release writes; GoldenGate's own trail files cannot be read");
    }
    return in;
  }
}
