package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.api.Reply;
import io.strait.config.names.Login;
import io.strait.config.params.Params;
import io.strait.config.syntax.Source;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.StoredFiles;
import io.strait.node.cluster.secrets.MaskedText;
import io.strait.persistence.store.ParamStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file on its way into the store.
 *
 * @param source under its path on the client, with the passwords that its masks stood for
 * @param usesMasks whether any did
 * @param connection the one named at this import, or else at an earlier one
 */
record IncomingFile(
    String key,
    Source source,
    ParamStore.@Nullable Stored earlier,
    boolean usesMasks,
    @Nullable String connection) {

  static IncomingFile of(Reply.ParamFile file, @Nullable String connection, StoredFiles stored) {
    String key = keyOf(file);

    ParamStore.Stored earlier = stored.store().latest(key).orElse(null);
    String text =
        earlier == null
            ? file.text()
            : new MaskedText(key, file.text())
                .filledFrom(new MaskedText(key, stored.clearText(earlier)));
    String named =
        connection == null && earlier != null ? earlier.content().connection() : connection;
    return new IncomingFile(
        key,
        new Source(file.name(), 1, text),
        earlier,
        !text.equals(file.text()),
        FileKeys.isParams(key) ? named : null);
  }

  private static String keyOf(Reply.ParamFile file) {
    if (file.text().indexOf('\0') >= 0) {
      throw new InputException(file.name() + ": the text is not UTF-8; save it as UTF-8");
    }
    try {
      return FileKeys.checked(FileKeys.of(file.name()));
    } catch (InputException badName) {
      throw new InputException(file.name() + ": " + badName.getMessage());
    }
  }

  /** A note on a mask that stands for nothing. Fails if storing the file would lose a password. */
  Optional<String> checkMasks(StoredFiles stored) {
    Optional<Integer> bare = new MaskedText(key, source.text()).firstBareMask();
    boolean hadAll =
        earlier != null
            && earlier.content().sealed() != null
            && new MaskedText(key, stored.clearText(earlier)).firstBareMask().isEmpty();
    if (bare.isPresent() && hadAll) {
      throw source.error(
          bare.get(), "the line before this mask has changed; type the password in its place");
    }
    return bare.map(
        at ->
            source.locate(at)
                + ": the cluster has no password for this mask; type it in with EDIT PARAMS");
  }

  /** Fails if a masked password would now go to another database, or with another user. */
  void checkDestination(@Nullable Params params, StoredFiles stored) {
    if (!usesMasks || params == null || earlier == null) {
      return;
    }
    Login now = Logins.of(params);
    Login before = Logins.of(stored.parse(earlier, Params.class));
    String imported = earlier.content().connection();
    boolean moves =
        !now.equals(before)
            || (now.database() == null && imported != null && !imported.equals(connection));
    if (moves && now.password() != null && now.password().equals(before.password())) {
      throw new InputException(
          source.name() + ": its login has changed; type the password in place of its mask");
    }
  }

  ParamStore.Content content(StoredFiles stored) {
    String masked = new MaskedText(key, source.text()).masked();
    if (earlier != null && stored.clearText(earlier).equals(source.text())) {
      return new ParamStore.Content(earlier.text(), earlier.content().sealed(), connection);
    }
    return new ParamStore.Content(
        masked,
        masked.equals(source.text()) ? null : stored.vault().seal(source.text()),
        connection);
  }
}
