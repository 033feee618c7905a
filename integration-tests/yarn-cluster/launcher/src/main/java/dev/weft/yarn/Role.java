package dev.weft.yarn;

/** The kinds of JVM in a cluster. */
public enum Role {
  RESOURCE_MANAGER,
  NODE_MANAGER,
  NAME_NODE,
  DATA_NODE,
  CLIENT,
  APPLICATION_MASTER,
  TASK
}
