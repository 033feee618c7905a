/* Preloaded, this keeps a process on loopback. MapReduce's AM and its shuffle server always bind
   the wildcard address, and the AM then gives out the address of the host's name. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, __CONST_SOCKADDR_ARG wanted, socklen_t length) {
  int family = wanted.__sockaddr__->sa_family;
  if (family == AF_INET && wanted.__sockaddr_in__->sin_addr.s_addr == INADDR_ANY) {
    struct sockaddr_in local = *wanted.__sockaddr_in__;
    local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return syscall(SYS_bind, socket, &local, sizeof local);
  }
  if (family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&wanted.__sockaddr_in6__->sin6_addr)) {
    struct sockaddr_in6 local = *wanted.__sockaddr_in6__;
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &local.sin6_addr);
    return syscall(SYS_bind, socket, &local, sizeof local);
  }
  return syscall(SYS_bind, socket, wanted.__sockaddr__, length);
}

int gethostname(char *name, size_t size) {
  snprintf(name, size, "localhost");
  return 0;
}
