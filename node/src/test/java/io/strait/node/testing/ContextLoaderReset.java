package io.strait.node.testing;

import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Takes the loader of the on-demand libraries off the thread again. Maven would look for the next
 * test class in it, and it has no tests. JUnit finds this through META-INF/services.
 */
public final class ContextLoaderReset implements TestExecutionListener {
  @Override
  public void testPlanExecutionFinished(TestPlan plan) {
    Thread.currentThread().setContextClassLoader(ContextLoaderReset.class.getClassLoader());
  }
}
