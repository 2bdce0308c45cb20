package io.strait.node.warehouse.plan;

import io.strait.persistence.store.RunStore.Counts;
import java.time.Duration;
import java.util.Map;

/**
 * What a plan asks of other processes. A call blocks until it is interrupted, and fails with the
 * reason.
 */
public interface OtherProcesses {
  /**
   * A step's call of another plan.
   *
   * @param caller the plan that has the step
   * @param work the same in a restart of the caller, unless the step is to be done anew
   * @param run the id of the caller's run
   */
  record Call(
      String caller,
      String step,
      String work,
      String run,
      String plan,
      Map<String, String> variables) {}

  /** Returns when the process has caught up, as the command WAIT does. */
  void await(String process, Duration longest) throws InterruptedException;

  /**
   * Takes the called plan's run to its end. There is one run for each work, however often it is
   * asked.
   */
  Counts runPlan(Call call) throws InterruptedException;

  /** Whether a run of the caller that this one restarts has made the call. */
  boolean hasBegun(Call call);
}
