package io.strait.node.connector.files;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends PublisherContract {
  @TempDir Path folder;

  @Override
  Store newStore(String name) {
    return new LocalStore(folder.resolve(name));
  }

  @Override
  int commits() {
    return 3;
  }
}
