-- A peer on loopback that says whatever a test wants, through the ENet that the command uses.
local ffi = require("ffi")
local tools = require("tools")

ffi.cdef([[
typedef struct { uint32_t host; uint16_t port; } ENetAddress;
typedef struct { int socket; ENetAddress address; } ENetHost; // its first members
typedef struct { size_t references; uint32_t flags; const char *data; size_t length; } ENetPacket; // likewise
typedef struct { int type; void *peer; uint8_t channel; uint32_t data; ENetPacket *packet; } ENetEvent;
int enet_address_set_host_ip(ENetAddress *address, const char *ip);
ENetHost *enet_host_create(const ENetAddress *address, size_t peers, size_t channels, uint32_t in, uint32_t out);
void enet_host_destroy(ENetHost *host);
void *enet_host_connect(ENetHost *host, const ENetAddress *address, size_t channels, uint32_t data);
int enet_host_service(ENetHost *host, ENetEvent *event, uint32_t timeout);
void enet_host_flush(ENetHost *host);
ENetPacket *enet_packet_create(const void *data, size_t length, uint32_t flags);
void enet_packet_destroy(ENetPacket *packet);
int enet_peer_send(void *peer, uint8_t channel, ENetPacket *packet);
void enet_peer_disconnect(void *peer, uint32_t data);
]])
local C = ffi.load("enet")

local EVENTS, RELIABLE = { "connect", "disconnect", "packet" }, 1

local Peer = {}
Peer.__index = Peer

local function loopback(port)
  local address = ffi.new("ENetAddress", 0, port)
  C.enet_address_set_host_ip(address, "127.0.0.1")
  return address
end

---Waits for an event of that name. Returns a packet's bytes, or another event's code.
function Peer:await(name)
  local event = ffi.new("ENetEvent")
  return tools.wait_for("a " .. name, function()
    if C.enet_host_service(self.host, event, 0) <= 0 then return nil end
    self.other = event.peer
    local value = event.data
    if event.packet ~= nil then
      value = ffi.string(event.packet.data, event.packet.length)
      C.enet_packet_destroy(event.packet)
    end
    return EVENTS[event.type] == name and value
  end)
end

function Peer:send(bytes)
  assert(C.enet_peer_send(self.other, 0, C.enet_packet_create(bytes, #bytes, RELIABLE)) == 0)
  C.enet_host_flush(self.host)
end

function Peer:disconnect(code)
  C.enet_peer_disconnect(self.other, code)
  self:await("disconnect")
end

local enet = {}

---It answers only inside `await`.
function enet.listen()
  local host = C.enet_host_create(loopback(0), 1, 1, 0, 0)
  assert(host ~= nil)
  return setmetatable({ host = ffi.gc(host, C.enet_host_destroy), address = "127.0.0.1:" .. host.address.port }, Peer)
end

function enet.connect(port, code)
  local self = enet.listen()
  assert(C.enet_host_connect(self.host, loopback(port), 1, code) ~= nil)
  self:await("connect")
  return self
end

return enet
