<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that swoop's readers name and that shared-mime-info may lack. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.ply">
    <comment>PLY model</comment>
    <alias type="model/x-ply"/>
    <magic priority="60">
      <match type="string" offset="0" value="ply\n"/>
      <match type="string" offset="0" value="ply\r"/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/step">
    <comment>STEP model</comment>
    <glob pattern="*.step"/>
    <glob pattern="*.stp"/>
  </mime-type>
  <mime-type type="model/iges">
    <comment>IGES model</comment>
    <glob pattern="*.iges"/>
    <glob pattern="*.igs"/>
  </mime-type>
<mime-type type="application/vnd.off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
    <glob pattern="*.coff"/>
    <glob pattern="*.noff"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <magic priority="60">
      <match type="string" offset="0" value="LASF"/>
    </magic>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>Compressed LAS point cloud</comment>
    <sub-class-of type="application/vnd.las"/>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/e57">
    <comment>E57 laser scans</comment>
    <magic priority="60">
      <match type="string" offset="0" value="ASTM-E57"/>
    </magic>
    <glob pattern="*.e57"/>
  </mime-type>
  <mime-type type="application/x-pcd">
    <comment>PCD point cloud</comment>
    <magic priority="60">
      <match type="string" offset="0" value="# .PCD"/>
    </magic>
    <glob pattern="*.pcd"/>
  </mime-type>
  <mime-type type="application/vnd.pts">
    <comment>Point cloud as text</comment>
    <glob pattern="*.pts"/>
    <glob pattern="*.xyz"/>
    <glob pattern="*.xyzn"/>
    <glob pattern="*.xyzrgb"/>
  </mime-type>
  <mime-type type="application/x-srtm-hgt">
    <comment>SRTM terrain</comment>
    <glob pattern="*.hgt"/>
  </mime-type>
  <mime-type type="application/vnd.fbx">
    <comment>FBX model</comment>
    <magic priority="60">
      <match type="string" offset="0" value="Kaydara FBX Binary"/>
    </magic>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
</mime-info>
