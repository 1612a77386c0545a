// google-cloud-container and google-cloud-compute. Run:
//
//   mvn dependency:copy-dependencies
//   fauxzone exec -- java -cp 'target/dependency/*' Clients.java

import com.google.api.gax.rpc.ApiException;
import com.google.cloud.compute.v1.InstanceGroupManagersClient;
import com.google.cloud.container.v1.ClusterManagerClient;
import com.google.container.v1.Cluster;
import com.google.container.v1.NodePool;
import com.google.container.v1.Operation;
import java.util.Objects;

public class Clients {
  static final String PROJECT = "demo";
  static final String ZONE = "us-central1-a";
  static final String PARENT = "projects/" + PROJECT + "/locations/" + ZONE;

  public static void main(String[] args) throws Exception {
    Objects.requireNonNull(System.getenv("FAUXZONE_URL"), "this would reach Google; run it under `fauxzone exec`");

    try (ClusterManagerClient gke = ClusterManagerClient.create();
        InstanceGroupManagersClient groups = InstanceGroupManagersClient.create()) {
      NodePool.Builder pool = NodePool.newBuilder().setName("workers").setInitialNodeCount(2);
      Operation operation = gke.createCluster(PARENT, Cluster.newBuilder().setName("prod").addNodePools(pool).build());
      while (operation.getStatus() != Operation.Status.DONE) {
        Thread.sleep(50);
        operation = gke.getOperation(PARENT + "/operations/" + operation.getName());
      }

      Cluster cluster = gke.getCluster(PARENT + "/clusters/prod");
      int size = groups.get(PROJECT, ZONE, groupOf(cluster)).getTargetSize();
      System.out.printf("%s is %s, and its group has %d instances%n", cluster.getName(), cluster.getStatus(), size);

      new ProcessBuilder("fauxzone", "fault", "add", "dangling-igm").inheritIO().start().waitFor();
      try {
        groups.get(PROJECT, ZONE, groupOf(gke.getCluster(PARENT + "/clusters/prod")));
        throw new AssertionError("the group is still there");
      } catch (ApiException refusal) {
        System.out.println("The pool still names the group, which answers " + refusal.getStatusCode().getCode());
      }
    }
  }

  static String groupOf(Cluster cluster) {
    String link = cluster.getNodePools(0).getInstanceGroupUrls(0);
    return link.substring(link.lastIndexOf('/') + 1);
  }
}
