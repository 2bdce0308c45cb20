package io.strait.node.drill;

import io.strait.node.testing.TestCluster;

/** The bank's {@code strait replicate}, by the URLs at which the nodes reach its two ends. */
record Pipeline(TestCluster cluster, String from, String to) {
  static final String EXTRACT = "bank_ext";
  static final String REPLICAT = "bank_rep";

  /** Returns when the load is over. */
  void replicate() {
    cluster.run("replicate", "bank", "--from", from, "--to", to, "--tables", Bank.TABLES);
  }
}
