alert("planted alert");
throw new Error("planted exception");
